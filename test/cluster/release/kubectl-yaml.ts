import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { parseYaml } from '../../../lib/yaml';
import { run } from '../../../scripts/cluster/run';
import { tool } from '../../../scripts/cluster/tools';

export const REFUSED = 'refused';

const fileWith = (text: string, index: number) =>
  `apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: "${index}"}\nvalue:${text}`;

/** JSON.parse, with the integers that only int64 holds as bigint. */
function parseExactly(json: string) {
  const marked = json.replace(/"(?:[^"\\]|\\.)*"|-?[\d.e+-]+/g, (token) => {
    const isInt64 = /^-?\d+$/.test(token) && BigInt.asIntN(64, BigInt(token)) === BigInt(token);
    return isInt64 && !Number.isSafeInteger(Number(token)) ? `{"int64":"${token}"}` : token;
  });
  return JSON.parse(marked, (_, value) => (value?.int64 ? BigInt(value.int64) : value));
}

const withoutHead = ({ apiVersion, kind, metadata, ...rest }) => rest;

/** What kubectl, with no server, and we make of each text when it follows `value:` in a file. */
export async function readBothWays(texts: string[]) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-yaml-'));
  try {
    texts.forEach((text, index) => fs.writeFileSync(path.join(folder, `${index}.yaml`), fileWith(text, index)));
    const args = ['annotate', '--local', '-f', folder, 'a=b', '-o', 'json'];
    const { stdout } = await run(tool('kubectl'), args, { env: { KUBECONFIG: path.join(folder, 'none') } });
    const objects = stdout.split(/^(?=\{)/m).map(parseExactly);
    const theirs = new Map(objects.map((object) => [object.metadata.name, withoutHead(object)]));
    return texts.map((text, index) => {
      const { documents, problems } = parseYaml(fileWith(text, index), 'sample.yaml');
      const refused = problems.some(({ rule }) => rule.mandatory);
      return {
        text,
        kubectl: theirs.get(String(index)) ?? REFUSED,
        ours: refused ? REFUSED : withoutHead(documents[0].value),
      };
    });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

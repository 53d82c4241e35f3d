/** Lists what the rules on how objects fit together find in upstream's manifests, so that each finding can be read. */
import * as path from 'node:path';
import { check } from '../../lib/check';
import { DEFAULT_TARGET } from '../../lib/providers/versions';
import { readOriginals } from './inputs';
import { isWiringRule } from './library';

const USAGE = `Usage: npm run measure:wiring -- PATH…

Each path is a folder or file of manifests that are installed together, such as the output of helm template.
Objects with no namespace go into $NAMESPACE, or else into default.`;

const OBJECTS_FOR_EACH_WARNING = 200;

function main(paths: readonly string[]): boolean {
  const settings = { target: DEFAULT_TARGET, crds: [], acknowledgements: [], rules: [] };
  const defaultNamespace = process.env.NAMESPACE ?? 'default';
  const counts = { objects: 0, error: 0, warning: 0 };
  for (const each of paths) {
    const inputs = readOriginals([each]).map(({ object }) => ({
      origin: { owner: path.basename(each), settings },
      objects: [{ object, delivery: 'kubectl' as const, defaultNamespace }],
    }));
    counts.objects += inputs.length;
    for (const { rule, severity, construct, subject, path: field, message, fix } of check(inputs).findings) {
      if (!isWiringRule(rule)) continue;
      counts[severity]++;
      console.log(`${severity} ${rule} ${construct} ${subject} ${field}\n    ${message} Fix: ${fix}`);
    }
  }
  console.log(`${counts.objects} objects: ${counts.error} errors, ${counts.warning} warnings`);
  return counts.error === 0 && counts.warning * OBJECTS_FOR_EACH_WARNING < counts.objects;
}

const paths = process.argv.slice(2);
if (paths.length === 0) console.error(USAGE);
process.exitCode = paths.length === 0 ? 2 : Number(!main(paths));

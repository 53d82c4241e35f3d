import { sha256 } from '../../core/digest';
import { derive } from '../../core/hcl';
import { joinParts, partsOf, Unknown } from '../../core/unknown';
import type { StoredFile } from './files';

type Text = string | Unknown;

function hash(content: Text | Uint8Array): Text {
  return content instanceof Unknown ? derive(content, 'string', (hcl) => `sha256(${hcl})`) : sha256(content);
}

/** A hash of the files' paths and bytes: the same whether those come from text, bytes or a token. */
export function checksumOf(files: readonly StoredFile[], readText: (text: string) => Text): Text {
  const wholeMap = files[0]?.wholeMap;
  if (wholeMap !== undefined) return hash(readText(wholeMap));
  const lines = files.flatMap(({ path, content }) => [
    ...partsOf(hash(typeof content === 'string' ? readText(content) : content)),
    ...partsOf(hash(readText(path))),
  ]);
  return hash(joinParts(lines));
}

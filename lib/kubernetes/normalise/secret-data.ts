import { derive, toHcl } from '../../core/hcl';
import { rewriteEntries, without } from '../../core/rewrite';
import { Unknown } from '../../core/unknown';
import { isMap, type Value, type ValueMap } from '../../core/value';

function encodeText(text: Value): Value {
  if (typeof text === 'string') return Buffer.from(text).toString('base64');
  return derive(text, 'string', (hcl) => `base64encode(${hcl})`);
}

function encodeAll(texts: Value): ValueMap | Unknown | undefined {
  if (texts instanceof Unknown) {
    return derive(texts, 'map', (hcl) => `{for key, text in ${hcl} : key => base64encode(text)}`);
  }
  const isText = (value: Value): boolean => typeof value === 'string' || value instanceof Unknown;
  return isMap(texts) && Object.values(texts).every(isText) ? rewriteEntries(texts, encodeText) : undefined;
}

/** The server never returns `stringData`: it encodes it into `data`, over any key of the same name. */
export function foldStringData(secret: ValueMap): ValueMap {
  const { data, stringData } = secret;
  const encoded = stringData === undefined ? undefined : encodeAll(stringData);
  if (encoded === undefined) return secret;
  const rest = without(secret, 'stringData');
  if (data === undefined) return { ...rest, data: encoded };
  if (isMap(data) && isMap(encoded)) return { ...rest, data: { ...data, ...encoded } };
  if (!isMap(data) && !(data instanceof Unknown)) return secret;
  return { ...rest, data: derive([data, encoded], 'map', () => `merge(${toHcl(data)}, ${toHcl(encoded)})`) };
}

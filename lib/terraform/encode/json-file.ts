import * as fs from 'node:fs';
import { oncePer } from '../../core/once';

const PIECE_LENGTH = 32_768;

const hasNoText = (value: unknown): boolean =>
  value === undefined || typeof value === 'function' || typeof value === 'symbol';

function jsonOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const { toJSON } = value as { toJSON?: unknown };
  return typeof toJSON === 'function' ? toJSON.call(value) : value;
}

/** Most objects have a few keys, and `sort` takes longer to set out than to sort those. */
function sortedKeys(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > 16) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** Writes the bytes that cdktf would, piece by piece. Its own printer copies the text once for each level of nesting. */
export function writeJsonFile(file: string, content: unknown): void {
  const descriptor = fs.openSync(file, 'w');
  const breaks = ['\n'];
  const labelOf = oncePer((key: string) => `${JSON.stringify(key)}: `);
  let text = '';

  function print(value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null) {
      text += JSON.stringify(value) ?? 'null';
      return;
    }
    const inner = (breaks[depth + 1] ??= `${breaks[depth]}  `);
    if (Array.isArray(value)) {
      text += '[';
      for (let index = 0; index < value.length; index++) {
        text += index === 0 ? inner : `,${inner}`;
        print(jsonOf(value[index]), depth + 1);
      }
      text += `${breaks[depth]}]`;
    } else {
      const keys = sortedKeys(value);
      let lead = inner;
      text += '{';
      for (let index = 0; index < keys.length; index++) {
        const key = keys[index] as string;
        const item = jsonOf((value as Record<string, unknown>)[key]);
        if (hasNoText(item)) continue;
        text += lead + labelOf(key);
        print(item, depth + 1);
        lead = `,${inner}`;
      }
      text += `${breaks[depth]}}`;
    }
    if (text.length < PIECE_LENGTH) return;
    fs.writeFileSync(descriptor, text);
    text = '';
  }

  try {
    print(jsonOf(content), 0);
    fs.writeFileSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

import { once } from '../core/once';

/** Maps an offset in a text to its line. The text is indexed on the first call that needs it. */
export function lineFinder(text: string, firstLine = 1): (offset: number) => number {
  const breaks = once(() => {
    const found: number[] = [];
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) found.push(at);
    return found;
  });
  return (offset) => {
    if (offset === 0) return firstLine;
    let [low, high] = [0, breaks().length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks()[middle] ?? Infinity) < offset) low = middle + 1;
      else high = middle;
    }
    return firstLine + low;
  };
}

export function countBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The whole line that holds an offset. */
export function lineAround(text: string, offset: number): string {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const end = text.indexOf('\n', offset);
  return text.slice(start, end === -1 ? undefined : end);
}

/** What it means that a map has a key twice. */
import type { Value, ValueMap } from '../core/value';
import { YamlError } from './problems';
import { duplicateKey, missingSeparator } from './rules';

/** A key whose value is replaced, by offsets. */
export interface Repeat {
  readonly key: string;
  readonly earlier: number;
  readonly later: number;
  readonly byMerge: boolean;
  readonly lost?: Value;
}

export interface RepeatsInMap {
  readonly map: ValueMap;
  readonly repeats: readonly Repeat[];
  isListItem?: boolean;
}

type LineFinder = (offset: number) => number;

/** Where two objects, or two named items of a list, have run together into one map. */
function runTogether({ map, repeats, isListItem }: RepeatsInMap, lineAt: LineFinder): YamlError | undefined {
  const written = repeats.filter(({ byMerge }) => !byMerge);
  const [first] = written;
  const repeated = (name: string): boolean => written.some(({ key }) => key === name);
  const holdsTwoObjects = repeated('kind') && (repeated('metadata') || repeated('items'));
  const holdsTwoItems = isListItem && written.some(({ key, lost }) => key === 'name' && lost !== map.name);
  if (first === undefined || !(holdsTwoObjects || holdsTwoItems)) return undefined;
  const what = isListItem ? 'item' : 'object';
  return new YamlError(
    missingSeparator,
    first.later,
    `A second ${what} starts here inside the one on line ${lineAt(first.earlier)}, which would be lost.`,
    isListItem ? 'start the second item with "- ", or remove the repeated keys.' : 'put a line `---` between the two.',
    isListItem ? 'repeated-key' : undefined,
  );
}

function lostValue({ earlier, later, byMerge }: Repeat, lineAt: LineFinder): YamlError {
  const replaced = `the key on line ${lineAt(earlier)}, whose value is lost.`;
  if (byMerge)
    return new YamlError(duplicateKey, later, `This merge replaces ${replaced}`, 'move << to the top of its map.');
  const fix = 'remove one of the two, or join their values.';
  return new YamlError(duplicateKey, later, `This key repeats ${replaced}`, fix, 'repeated-key');
}

/** In the order of the text. */
export function repeatErrors(maps: readonly RepeatsInMap[], lineAt: LineFinder): YamlError[] {
  return maps
    .flatMap((map) => runTogether(map, lineAt) ?? map.repeats.map((repeat) => lostValue(repeat, lineAt)))
    .sort((a, b) => a.offset - b.offset);
}

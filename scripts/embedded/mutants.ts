import { formatPath } from '../../lib/core/path';
import { isMap, quote, type Value, valueAt, type ValueMap } from '../../lib/core/value';
import { seededPicker } from '../conformance/mutants';
import { mutationsOf, type Place, placesIn, replaceAt } from '../conformance/mutations';
import { toYaml } from './originals';

export interface Mutant {
  readonly text: string;
  readonly change: string;
}

type Pick = ReturnType<typeof seededPicker>;
type Mutator = (config: ValueMap, pick: Pick) => Mutant | undefined;

const MARKS = [...'()[]{}"\'\\*+,.:=~!$|- 1a', '[5m]', ' by (a)', ' offset 5m', ' bool', '(?!a)'];

const placesWithText = (config: ValueMap): Place[] => placesIn(config).filter(({ value }) => typeof value === 'string');

function replaced(config: ValueMap, { path }: Place, value: Value): Mutant {
  return { text: toYaml(replaceAt(config, path, value)), change: `${formatPath(path)}: ${quote(value)}` };
}

/** The changes that the conformance script makes to objects. */
const changePlace: Mutator = (config, pick) => {
  const place = pick(placesIn(config));
  const mutations = mutationsOf(place);
  const family = pick([...new Set(mutations.map((each) => each.family))]);
  const { holder, description } = pick(mutations.filter((each) => each.family === family));
  const text = toYaml(replaceAt(config, place.path.slice(0, -1), holder));
  return { text, change: `${formatPath(place.path)}: ${description}` };
};

/** Drops a word or a mark of some text, or adds one. Longer text, such as an expression, is drawn more often. */
const editText: Mutator = (config, pick) => {
  const split = (place: Place): string[] => String(place.value).match(/\w+|\W/g) ?? [''];
  const place = pick(placesWithText(config).flatMap((each) => split(each).map(() => each)));
  if (place === undefined) return undefined;
  const parts = split(place);
  const at = pick([...parts.keys()]);
  const part = parts[at] ?? '';
  return replaced(config, place, parts.with(at, pick(['', part.slice(1), part + pick(MARKS), pick(parts)])).join(''));
};

/** Gives a field the text of another, which makes names clash and timeouts too long. */
const copyText: Mutator = (config, pick) => {
  const places = placesWithText(config);
  return places.length === 0 ? undefined : replaced(config, pick(places), pick(places).value);
};

/** Moves a key to the map above its own. */
const hoistKey: Mutator = (config, pick) => {
  const { path, holder, value } = pick(placesIn(config));
  const above = path.slice(0, typeof path.at(-2) === 'number' ? -3 : -2);
  if (!isMap(holder) || path.length < 2) return undefined;
  const { [String(path.at(-1))]: moved, ...others } = holder;
  const without = replaceAt(config, path.slice(0, -1), others);
  if (!isMap(valueAt(without, ...above))) return undefined;
  return { text: toYaml(replaceAt(without, [...above, ...path.slice(-1)], value)), change: `${formatPath(path)}: up` };
};

const editLine: Mutator = (config, pick) => {
  const lines = toYaml(config).trimEnd().split('\n');
  const at = pick([...lines.keys()]);
  const line = lines[at] ?? '';
  const edited = pick([` ${line}`, line.slice(1), `\t${line}`, line.replace(': ', ':'), `${line}\n${line}`]);
  return { text: `${lines.with(at, edited).join('\n')}\n`, change: `line ${at + 1}: ${quote(edited)}` };
};

const MUTATORS = [changePlace, changePlace, changePlace, editText, editText, copyText, hoistKey, editLine];

/** Draws that may come out as repeats, for each mutant wanted, before the originals count as used up. */
const PATIENCE = 20;

export function sampleMutants(originals: readonly ValueMap[], count: number, seed: number): Mutant[] {
  const pick = seededPicker(seed);
  const drawn = new Map<string, Mutant>();
  for (let draw = 0; originals.length > 0 && drawn.size < count && draw < count * PATIENCE; draw++) {
    const mutant = pick(MUTATORS)(pick(originals), pick);
    if (mutant) drawn.set(mutant.text, mutant);
  }
  return [...drawn.values()];
}

/** Keys that the chart does not know. */
import type { RuleInfo, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { editDistance, nearest } from '../../core/suggest';
import { isUnknownKey } from '../../core/unknown';
import type { ValueMap } from '../../core/value';
import type { Place } from '../../helm/place';
import { dotted } from './as-string';
import type { SuppliedValues } from './supplied-values';

export const misspeltValue: RuleInfo = {
  id: 'misspelt-value',
  severity: 'error',
  summary: 'A key of Helm values that the chart does not know, one slip away from a key that it does.',
};

export const unknownValue: RuleInfo = {
  id: 'unknown-value',
  severity: 'warning',
  summary: "A top-level key of Helm values that is in neither the chart's defaults, its schema nor its templates.",
};

/** Maps whose keys are the user's own in any chart. */
const FREE_FORM = /(?:labels|annotations|selector|env|envs|vars|variables|environment)$/i;
/** By custom, these hold YAML anchors. */
const SCRATCH_KEY = /^(?:[_.]|x-)/;

const fold = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');

/** One letter dropped, added, changed or swapped, or another case or separator. */
function slipFrom(key: string, known: ReadonlySet<string>): string[] {
  const folded = fold(key);
  return [...known].filter((other) => editDistance(key, other, 1) <= 1 || fold(other) === folded);
}

/** Where any key may be meant, pairs like `http` and `https`, `node1` and `node2` or `minX` and `minY` are common. */
function isPlainSlip(key: string, meant: string): boolean {
  if (key.startsWith(meant) || key.replace(/\d/g, '') === meant.replace(/\d/g, '')) return false;
  if (/\.ya?ml$/.test(key) && key.replace(/a?ml$/, '') === meant.replace(/a?ml$/, '')) return false;
  if (key.length === meant.length && key.slice(0, -1) === meant.slice(0, -1)) return false;
  return meant.length >= (key.length < meant.length ? 4 : 6);
}

/** How sure it is that the key is a slip. Undefined where there is no ground to think so. */
function certainty(key: string, meant: string, path: Path, place: Place): Severity | undefined {
  const isNamed = place.keysRead.has(meant);
  const isOpen = place.takesAnyKey || place.isWithin('copied', 'printed', 'lost');
  if (isNamed && !isOpen && !place.isUncharted) return 'error';
  if (!isNamed && !place.chart && FREE_FORM.test(String(path.at(-1)))) return undefined;
  if (place.survey.mentions(key) || !(place.chart || isPlainSlip(key, meant))) return undefined;
  const isLoose =
    !isNamed && (place.takesAnyKey || (meant === `${key}s` && path.some((step) => typeof step === 'number')));
  return place.isUncharted || (isLoose && !place.chart) ? 'warning' : 'error';
}

function checkTopKey(key: string, path: Path, place: Place, values: SuppliedValues): void {
  const aliases =
    place.chart?.dependencies?.filter(({ name }) => name === key).map((dependency) => dependency.key) ?? [];
  const at = [...path, key];
  if (aliases.length > 0) {
    const message = `The subchart ${key} has an alias, so Helm ignores what is under its own name.`;
    values.report(misspeltValue, at, message, `put its values under ${aliases.join(' or ')}.`);
  } else if (!place.takesAnyKey && !(place.isWithin('lost') && place.survey.mentions(key))) {
    const [first = ''] = key.split('.');
    const meant = nearest(key, place.keysKnown);
    let fix =
      meant === undefined ? "remove it, or look for its place in the chart's values.yaml." : `did you mean ${meant}?`;
    if (first !== key && place.keysKnown.has(first)) fix = `nest it under ${first}: a dot in a key is only a dot.`;
    values.report(unknownValue, at, `The chart ${place.chart?.name} has no such value.`, fix);
  }
}

export function checkKeys(map: ValueMap, path: Path, place: Place, values: SuppliedValues): void {
  const known = place.keysKnown;
  for (const key of Object.keys(map)) {
    if (known.has(key) || isUnknownKey(key) || SCRATCH_KEY.test(key) || values.readsItself(key)) continue;
    // With both spellings there, the second is hardly a slip.
    const candidates = slipFrom(key, known).filter((meant) => !Object.hasOwn(map, meant));
    const verdicts = candidates.map((meant) => ({ meant, severity: certainty(key, meant, path, place) }));
    const found = verdicts.find(({ severity }) => severity === 'error') ?? verdicts.find(({ severity }) => severity);
    if (found !== undefined) {
      const message = `The chart does not know values${dotted([...path, key])}, so ${found.meant} keeps its default.`;
      values.report(misspeltValue, [...path, key], message, `did you mean ${found.meant}?`, found.severity);
    } else if (place.chart !== undefined && !place.chart.isLibrary) {
      checkTopKey(key, path, place, values);
    }
  }
}

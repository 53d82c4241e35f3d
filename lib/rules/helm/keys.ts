/** Keys that the chart does not know. */
import type { Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { editDistance } from '../../core/suggest';
import { isUnknownKey } from '../../core/unknown';
import type { ValueMap } from '../../core/value';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { fieldsOf, shapesAt } from '../../helm/usage/shapes';
import type { RenderComparison } from '../../helm/render/comparison';
import { misspeltValue } from './rules';
import { dotted, type SuppliedValues } from './supplied-values';
import type { UnknownKey } from './unused-values';

/** Maps whose keys are the user's own in any chart. */
const FREE_FORM = /(?:labels|annotations|selector|env|envs|vars|variables|environment)$/i;
/** By custom, these hold YAML anchors. */
const SCRATCH_KEY = /^(?:[_.]|x-)/;

const fold = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');

const sorted = (key: string): string => [...key].sort().join('');

/** One letter dropped, added, changed or swapped, or another case or separator. */
function isTypo(key: string, meant: string): boolean {
  if (fold(key) === fold(meant)) return meant.length > 1;
  if (editDistance(key, meant, 1) > 1) return false;
  // Short words are all near each other: `db` and `lb`, `hpa` and `vpa`.
  return meant.length >= (key.length < meant.length || sorted(key) === sorted(meant) ? 3 : 4);
}

/** Where any key may be meant, pairs like `http` and `https` or `minX` and `minY` are common. */
function isPlainTypo(key: string, meant: string): boolean {
  if (key.startsWith(meant)) return false;
  if (/\.ya?ml$/.test(key) && key.replace(/a?ml$/, '') === meant.replace(/a?ml$/, '')) return false;
  if (key.length === meant.length && key.slice(0, -1) === meant.slice(0, -1)) return false;
  return meant.length >= (key.length < meant.length ? 4 : 6);
}

/** Among names that the user chooses, only a letter lost from a long word is beyond doubt: `rpc` is no typo for `grpc`. */
function isGapInLongWord(key: string, meant: string): boolean {
  const words = key.split(/[-_.]/);
  const word = meant.split(/[-_.]/).find((candidate, index) => candidate !== words[index]) ?? '';
  return key.length < meant.length && word.length >= 6 && !words.includes(word.replace(/s$/, ''));
}

/** How sure it is that the key is a typo. Undefined where there is no ground to think so. */
function severityByTemplates(key: string, meant: string, path: Path, info: ChartValueInfo): Severity | undefined {
  const isNamed = info.keysRead.has(meant);
  const isOpen = info.takesAnyKey || info.isWithin('copied', 'printed', 'lost');
  if (info.isInMissingSubchart && !info.child(meant).is('switch')) {
    return isPlainTypo(key, meant) && !info.templates.mentions(key) ? 'warning' : undefined;
  }
  if ((isNamed && !isOpen) || (info.fields.includes(meant) && !info.takesAnyKey)) return 'error';
  if (info.templates.mentions(key) || key.replace(/\d/g, '') === meant.replace(/\d/g, '')) return undefined;
  if (!info.takesAnyKey && (info.chart !== undefined || (isNamed && key.length < meant.length))) return 'error';
  if (!isPlainTypo(key, meant) || (!isNamed && FREE_FORM.test(String(path.at(-1))))) return undefined;
  const isSingular = meant === `${key}s` && path.some((step) => typeof step === 'number');
  const isLoose = isSingular || (info.takesAnyKey && !isGapInLongWord(key, meant));
  return isLoose && !isNamed ? 'warning' : 'error';
}

/**
 * A typo is an error where it does nothing and the key that is meant would do something. One that the chart passes on
 * is left to the rules for its objects. Undefined where renders can't tell.
 */
function severityByRender(
  key: string,
  meant: string,
  path: Path,
  info: ChartValueInfo,
  renders: RenderComparison,
): Severity | undefined {
  const matters = renders.matters([...path, key]);
  if (matters) return info.chart && renders.showsAnyKeyIn(path) ? undefined : 'warning';
  const wouldMatter = matters === false ? renders.mattersAs([...path, key], meant) : undefined;
  return wouldMatter === undefined ? undefined : wouldMatter ? 'error' : 'warning';
}

/** Reports the keys of a map that look misspelt, and gives the others that the chart does not know. */
export function checkKeys(
  map: ValueMap,
  path: Path,
  info: ChartValueInfo,
  values: SuppliedValues,
  renders?: RenderComparison,
): UnknownKey[] {
  const declared = info.keysDeclared;
  const isLeftToUser = declared.size === 0 && path.at(-1) !== 'global';
  return Object.entries(map).flatMap(([key, value]): UnknownKey[] => {
    if (declared.has(key) || isUnknownKey(key) || SCRATCH_KEY.test(key) || values.readsItself(key)) return [];
    // With both spellings there, the second is hardly a typo.
    const mayMean = (meant: string): boolean => meant !== key && isTypo(key, meant) && !Object.hasOwn(map, meant);
    // Most keys are in a block that the chart leaves to the user and passes on. The render shows that.
    if (isLeftToUser && renders?.prints(key, value) && !fieldsOf(shapesAt(path)).some(mayMean)) return [];
    const known = info.keysKnown;
    if (known.has(key)) return [];
    const at = [...path, key];
    const verdicts = [...known]
      .filter(mayMean)
      .map((meant) => ({ meant, severity: severityByTemplates(key, meant, path, info) }));
    const found = verdicts.find(({ severity }) => severity === 'error') ?? verdicts.find(({ severity }) => severity);
    const aliases = info.chart?.dependencies?.filter(({ name }) => name === key).map((each) => each.key) ?? [];
    if (found !== undefined) {
      const { meant } = found;
      const severity = (renders && severityByRender(key, meant, path, info, renders)) ?? found.severity;
      const message = `The chart knows no values${dotted(at)}, so this does not set ${meant}.`;
      values.report(misspeltValue, at, message, `did you mean ${meant}?`, severity);
    } else if (aliases.length > 0) {
      const message = `The subchart ${key} has an alias, so Helm ignores what is under its own name.`;
      values.report(misspeltValue, at, message, `put its values under ${aliases.join(' or ')}.`);
    } else return [{ key, value, path, info }];
    return [];
  });
}

/** Compares the kind of a value with what the chart's defaults and templates expect. */
import type { Path } from '../../core/path';
import { isMap, kindOf, type Value } from '../../core/value';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { wrongType } from '../../schema/rules';
import { dotted, type Suspicion, suspectByLooks } from './as-string';
import { booleanIn, type Structure, STRUCTURES } from './stringified-values';
import type { SuppliedValues } from './supplied-values';

function structureOf(value: Value | undefined): Structure | undefined {
  return Array.isArray(value) ? 'list' : isMap(value) ? 'map' : typeof value === 'boolean' ? 'boolean' : undefined;
}

/** The items of a default list are examples, and say nothing certain about others. */
function defaultAt(place: ChartValueInfo, path: Path): Value | undefined {
  return path.some((step) => typeof step === 'number') ? undefined : place.defaults.find((value) => value !== null);
}

function takesText(place: ChartValueInfo, path: Path): boolean {
  const hasTextDefault =
    path.every((step) => typeof step === 'string') &&
    place.defaults.some((value) => typeof value === 'string' && value !== '');
  return place.is('text') || place.schemaTypes.includes('string') || hasTextDefault;
}

/** Whether the string may do no harm, although the default is something else. */
function mayBeMeant(text: string, structure: Structure, place: ChartValueInfo): boolean {
  if (text === '' || place.is('lost') || place.isUncharted) return true;
  const isPassedOn = place.isWithin('printed', 'copied');
  // A placeholder for the chart's `tpl`, or for the program that reads the result.
  if (isPassedOn && (/\$[{(]/.test(text) || (text.includes('{{') && place.isWithin('templated')))) return true;
  if (structure !== 'boolean') {
    const isPrinted = place.is('printed') && (place.is('type-tested') || !place.is('copied', 'iterated'));
    return isPrinted || (place.is('joined') && !place.is('copied', 'iterated') && !text.startsWith('['));
  }
  // `false` often stands for "none" where a name or a mode may be given.
  if (booleanIn(text) === undefined) return isPassedOn || place.is('type-tested');
  // The entries of a free-form map are mostly written out as text anyway.
  return place.parent?.takesAnyKey === true && place.is('printed') && !place.is('tested');
}

/** Where there is no default, the templates may still leave no doubt. */
function suspectByUse(text: string, place: ChartValueInfo): Suspicion | undefined {
  if (place.isWithin('lost') || place.is('printed', 'copied', 'type-tested')) return undefined;
  if (place.is('tested') && /^false$/i.test(text) && !place.isWithin('copied')) {
    return {
      structure: 'boolean',
      severity: 'error',
      because: 'the chart only asks whether it is true, which any text is',
    };
  }
  if (place.is('iterated') && text.startsWith('[')) {
    return { structure: 'list', severity: 'error', because: 'the chart loops over it' };
  }
  return undefined;
}

export function suspectByChart(text: string, path: Path, place: ChartValueInfo): Suspicion | undefined {
  if (place.is('switch') && !place.is('text') && booleanIn(text) !== undefined) {
    return { structure: 'boolean', severity: 'error', because: 'Helm switches a subchart only by a boolean' };
  }
  if (takesText(place, path)) return undefined;
  const fallback = defaultAt(place, path);
  // A key alone is too little to go by: only the fields below it are held to Kubernetes' types.
  const byShape = place.parent?.fields.includes(String(path.at(-1)))
    ? STRUCTURES[place.shapes[0]?.type ?? '']
    : undefined;
  const structure = structureOf(fallback) ?? byShape;
  if (structure === undefined) {
    const byLooks = fallback === '' && place.is('printed') ? undefined : suspectByLooks(text, path);
    return suspectByUse(text, place) ?? byLooks;
  }
  const severity = mayBeMeant(text, structure, place) ? 'warning' : 'error';
  const because = structure === byShape ? 'Kubernetes wants' : "the chart's default is";
  return { structure, severity, because: `${because} a ${structure} at values${dotted(path)}` };
}

/** Defaults are often an empty map where a list goes, or the other way round, so this is never sure. */
export function checkKind(value: Value, path: Path, place: ChartValueInfo, values: SuppliedValues): void {
  const fallback = defaultAt(place, path);
  const isFilled = typeof fallback === 'object' && fallback !== null && Object.keys(fallback).length > 0;
  if (!isFilled || value === null || structureOf(value) === structureOf(fallback)) return;
  // `false` and the empty forms are ways to switch a default off.
  if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) return;
  if (place.is('type-tested', 'text', 'lost') || place.schemaTypes.length > 0) return;
  const message = `This is ${kindOf(value)}, and the chart's default is ${kindOf(fallback)}.`;
  values.report(
    wrongType,
    path,
    message,
    `write ${kindOf(fallback)}, shaped like the one in the chart's values.yaml.`,
    'warning',
  );
}

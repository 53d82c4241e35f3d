/** Compares the kind of a value with what the chart's defaults and templates expect. */
import type { Path } from '../../core/path';
import { isMap, kindOf, type Value } from '../../core/value';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { wrongType } from '../../schema/rules';
import { booleanIn, type Structure, STRUCTURES, suspectByLooks, type Suspicion } from './stringified-values';
import { dotted, type SuppliedValues } from './supplied-values';

function structureOf(value: Value | undefined): Structure | undefined {
  return Array.isArray(value) ? 'list' : isMap(value) ? 'map' : typeof value === 'boolean' ? 'boolean' : undefined;
}

/** The items of a default list are examples, and say nothing certain about others. */
function defaultAt(info: ChartValueInfo, path: Path): Value | undefined {
  return path.some((step) => typeof step === 'number') ? undefined : info.defaults.find((value) => value !== null);
}

function takesText(info: ChartValueInfo, path: Path): boolean {
  const hasTextDefault =
    path.every((step) => typeof step === 'string') &&
    info.defaults.some((value) => typeof value === 'string' && value !== '');
  return hasTextDefault || info.schemaTypes.includes('string') || info.is('text');
}

/** Whether the string may do no harm, although the default is something else. */
function mayBeMeant(text: string, structure: Structure, info: ChartValueInfo): boolean {
  if (text === '' || info.is('lost') || info.isInMissingSubchart) return true;
  const isPassedOn = info.isWithin('printed', 'copied');
  // A placeholder for the chart's `tpl`, or for the program that reads the result.
  if (isPassedOn && (/\$[{(]/.test(text) || (text.includes('{{') && info.isWithin('templated')))) return true;
  if (structure !== 'boolean') {
    const isPrinted = info.is('printed') && (info.is('type-tested') || !info.is('copied', 'iterated'));
    return isPrinted || (info.is('joined') && !info.is('copied', 'iterated') && !text.startsWith('['));
  }
  // `false` often stands for "none" where a name or a mode may be given.
  if (booleanIn(text) === undefined) return isPassedOn || info.is('type-tested');
  // Printed, the text and the boolean look the same. The entries of a free-form map are mostly text anyway.
  const isCopied = info.isWithin('copied') && !info.parent?.takesAnyKey;
  return info.is('printed') && !info.is('tested') && !isCopied;
}

/** Where there is no default, the templates may still leave no doubt. */
function suspectByUse(text: string, info: ChartValueInfo): Suspicion | undefined {
  if (info.isWithin('lost') || info.is('printed', 'copied', 'type-tested')) return undefined;
  if (info.is('tested') && /^false$/i.test(text) && !info.isWithin('copied')) {
    return {
      structure: 'boolean',
      severity: 'error',
      because: 'the chart only asks whether it is true, which any text is',
    };
  }
  if (info.is('iterated') && text.startsWith('[')) {
    return { structure: 'list', severity: 'error', because: 'the chart loops over it' };
  }
  return undefined;
}

export function suspectByChart(text: string, path: Path, info: ChartValueInfo): Suspicion | undefined {
  if (booleanIn(text) !== undefined && info.is('switch') && !info.is('text')) {
    return { structure: 'boolean', severity: 'error', because: 'Helm switches a subchart only by a boolean' };
  }
  const fallback = defaultAt(info, path);
  const isPlainText = booleanIn(text) === undefined && !text.startsWith('[') && !suspectByLooks(text, path);
  if ((fallback === '' && isPlainText) || takesText(info, path)) return undefined;
  // A key alone is too little to go by: only the fields below it are held to Kubernetes' types.
  const byShape = info.parent?.fields.includes(String(path.at(-1)))
    ? STRUCTURES[info.shapes()[0]?.type ?? '']
    : undefined;
  const structure = structureOf(fallback) ?? byShape;
  if (structure === undefined) {
    const byLooks = fallback === '' && info.is('printed') ? undefined : suspectByLooks(text, path);
    return suspectByUse(text, info) ?? byLooks;
  }
  const severity = mayBeMeant(text, structure, info) ? 'warning' : 'error';
  const because = structure === byShape ? 'Kubernetes wants' : "the chart's default is";
  return { structure, severity, because: `${because} a ${structure} at values${dotted(path)}` };
}

/** Defaults are often an empty map where a list goes, or the other way round, so this is never sure. */
export function checkKind(value: Value, path: Path, info: ChartValueInfo, values: SuppliedValues): void {
  const fallback = defaultAt(info, path);
  const isFilled = typeof fallback === 'object' && fallback !== null && Object.keys(fallback).length > 0;
  if (!isFilled || value === null || structureOf(value) === structureOf(fallback)) return;
  // `false` and the empty forms are ways to switch a default off.
  if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) return;
  if (info.is('type-tested', 'text', 'lost') || info.schemaTypes.length > 0) return;
  const message = `This is ${kindOf(value)}, and the chart's default is ${kindOf(fallback)}.`;
  values.report(
    wrongType,
    path,
    message,
    `write ${kindOf(fallback)}, shaped like the one in the chart's values.yaml.`,
    'warning',
  );
}

/** Reports text that was meant as a list, a map or a boolean. */
import type { RuleInfo, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import type { RenderComparison } from '../../helm/render/comparison';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import { shapesAt } from '../../helm/usage/shapes';
import { boolAsString, listAsString, mapAsString } from './rules';
import type { SuppliedValues } from './supplied-values';
import { defaultAt, structureOf, suspectByChart, suspectByLooks, type Suspicion } from './suspect-strings';
import { booleanIn, howToWrite, type Structure, STRUCTURES, valueSpeltBy } from './text-as-structure';

const AS_STRING: Readonly<Record<Structure, RuleInfo>> = {
  list: listAsString,
  map: mapAsString,
  boolean: boolAsString,
};

export function reportAsString(values: SuppliedValues, path: Path, text: string, suspicion: Suspicion): void {
  const { structure, severity, because } = suspicion;
  const fix = howToWrite(structure, values.mayShow(text) ? text : undefined);
  values.report(AS_STRING[structure], path, `${values.shown(text)} is a string, and ${because}.`, fix, severity);
}

/** A string among the values. */
export interface TextValue {
  readonly text: string;
  readonly path: Path;
  readonly info: ChartValueInfo;
}

/** Whether the chart's default, a custom of charts or the text's own looks suggest a list, a map or a boolean. */
function suggestsStructure({ text, path, info }: TextValue): boolean {
  const expected = structureOf(defaultAt(info, path)) ?? STRUCTURES[shapesAt(path)[0]?.type ?? ''];
  return expected !== undefined || text.startsWith('[') || suspectByLooks(text, path) !== undefined;
}

/** Whether the chart does with the text of a boolean what it does with the other boolean. */
function isTakenForOpposite({ text, path }: TextValue, renders: RenderComparison): boolean | undefined {
  const meant = booleanIn(text);
  return meant !== undefined && renders.rendersAsWith(path, meant) === false && renders.rendersAsWith(path, !meant);
}

/** What a render with the value that the text spells makes of a suspicion. Undefined where the text does no harm. */
function severityByRender(
  { text, path }: TextValue,
  { structure, severity }: Suspicion,
  renders: RenderComparison,
): Severity | undefined {
  const meant = valueSpeltBy(text, structure);
  const isAlike = renders.rendersAsWith(path, meant);
  if (isAlike === undefined) return severity;
  // A list or map that does nothing today is still wrong on the day that it is switched on.
  if (isAlike) return structure !== 'boolean' && renders.inertOf([path]).length > 0 ? 'warning' : undefined;
  if (typeof meant === 'boolean' && renders.rendersAsWith(path, !meant)) return severity;
  const fate = renders.fateOfText(path, text, meant);
  // What another program makes of text that the chart passes on, only the default or the key can tell.
  return fate === 'parsed' ? undefined : fate === 'other' ? 'warning' : severity;
}

function judgeByRender(suspect: TextValue, renders: RenderComparison): Suspicion | undefined {
  const { text, path, info } = suspect;
  if (isTakenForOpposite(suspect, renders))
    return { structure: 'boolean', severity: 'error', because: `the chart takes it for ${!booleanIn(text)}` };
  // No render shows whether a chart takes text beside a list or a map on purpose. Its templates do.
  const suspicion = suspectByChart(text, path, info);
  const severity = suspicion && severityByRender(suspect, suspicion, renders);
  return severity && { ...suspicion, severity };
}

/** It reads no template. With no default to go by, text that says "false" is a suspect if the chart prints it nowhere. */
function suspectsAmong(all: readonly TextValue[], renders: RenderComparison): TextValue[] {
  const byStructure = new Set(all.filter(suggestsStructure));
  const mayBeSwitch = ({ text, path, info }: TextValue): boolean =>
    booleanIn(text) === false && !defaultAt(info, path) && !renders.prints(String(path.at(-1)), text);
  const unprinted = renders.unprintedOf(
    all.flatMap((each) => (!byStructure.has(each) && mayBeSwitch(each) ? [each.path] : [])),
  );
  return all.filter((each) => byStructure.has(each) || unprinted.includes(each.path));
}

export function checkStrings(all: readonly TextValue[], values: SuppliedValues, renders?: RenderComparison): void {
  // Helm gets a placeholder for a declared secret, so no render has that text.
  const given = new Set(all.filter(({ text, path }) => renders?.isGiven(path, text)));
  const suspects = new Set(renders ? suspectsAmong([...given], renders) : []);
  for (const each of all) {
    const { text, path, info } = each;
    if (given.has(each) && !suspects.has(each)) continue;
    const suspicion = renders && given.has(each) ? judgeByRender(each, renders) : suspectByChart(text, path, info);
    if (suspicion !== undefined) reportAsString(values, path, text, suspicion);
  }
}

/** A value that a chart renders as a template. */
import type { Path } from '../../core/path';
import type { ChartValueInfo } from '../../helm/usage/chart-value-info';
import type { Lack } from '../../helm/usage/trace';
import { templateInValue } from './rules';
import type { SuppliedValues } from './supplied-values';

function outcome(lack: Lack | 'malformed', mayShow: boolean): string {
  if (lack === 'malformed') return 'it is no template that Helm can parse, so the apply would fail';
  const name = mayShow ? `the ${lack.kind} ${lack.name}` : `a ${lack.kind} that it names`;
  return `${name} does not exist there, so ${lack.kind === 'field' ? 'it would vanish or fail' : 'the apply would fail'}`;
}

export function checkTemplated(text: string, path: Path, place: ChartValueInfo, values: SuppliedValues): void {
  if (!text.includes('{{') || !place.isWithin('templated')) return;
  const lack = place.survey.tryAsTemplate(text);
  if (lack === undefined) return;
  const message = `The chart renders this value with tpl, and ${outcome(lack, values.mayShow(text))}.`;
  values.report(
    templateInValue,
    path,
    message,
    'wrap the text in escapeTpl(…), so that its braces arrive as they are.',
  );
}

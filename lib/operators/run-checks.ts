import { type Reporter, type RuleInfo, SILENT, withReport } from '../core/finding';
import { once } from '../core/once';
import { formatPath, type Path } from '../core/path';
import { valueAt } from '../core/value';
import type { Check } from '../rules/builtin/dsl/values';
import type { CheckedObject } from '../rules/checked-object';
import { checkCustomResource } from '../rules/custom-resources';
import { Field } from '../schema/field';
import { innerSchema } from '../schema/inner-schema';
import type { Schema } from '../schema/schema';
import type { Operator } from './operator';
import { operatorFails, operatorIgnores, operatorRefuses, operatorSetting } from './rules';

/** What follows the operator's name at the start of a message. */
const VERDICTS = new Map<RuleInfo, string>([
  [operatorRefuses, 'refuses this'],
  [operatorSetting, 'turns this down by default'],
  [operatorFails, "can't act on this"],
  [operatorIgnores, 'ignores this'],
]);

/** The paths at which the object's CRD has a finding of its own. */
function refusedByCrd(subject: CheckedObject): Set<string> {
  const paths = new Set<string>();
  const reporter: Reporter = { ...SILENT, report: (_, path) => void paths.add(formatPath(path)) };
  const { kind, context } = subject;
  if (kind.origin === 'custom') checkCustomResource({ ...subject, context: { ...context, reporter } }, kind.version);
  return paths;
}

/** A missing field that the known CRD doesn't have either belongs to another version of the operator. */
function isOfOtherVersion({ kind, object }: CheckedObject, path: Path): boolean {
  if (kind.origin !== 'custom' || valueAt(object, ...path) !== undefined) return false;
  let schema: Schema | undefined = kind.version.schema;
  for (const step of path) {
    if (schema === undefined || schema['x-kubernetes-preserve-unknown-fields']) return false;
    schema = innerSchema(schema, step);
    if (schema === undefined) return true;
  }
  return false;
}

/** The provider leaves a null item out of its list, and `null-value` says so. */
const isInNullItem = ({ object, delivery }: CheckedObject, path: Path): boolean =>
  delivery === 'manifest' &&
  path.some((step, index) => typeof step === 'number' && valueAt(object, ...path.slice(0, index + 1)) === null);

/** Runs a check of an operator. It names the operator in each finding, and leaves out what the CRD has said. */
export function runCheck(subject: CheckedObject, { name, apiVersions }: Operator, check: Check): void {
  const { object, identity, context, kind } = subject;
  const version = identity.apiVersion?.split('/')[1] ?? '';
  if (kind.origin !== 'builtin' && apiVersions?.includes(version) === false) return;
  const reported = once(() => refusedByCrd(subject));
  const reporter = withReport(context.reporter, (rule, path, message, ...rest) => {
    if (reported().has(formatPath(path)) || isOfOtherVersion(subject, path) || isInNullItem(subject, path)) return;
    const verdict = VERDICTS.get(rule);
    context.reporter.report(rule, path, verdict ? `${name} ${verdict}. ${message}` : message, ...rest);
  });
  check(Field.root(object, undefined, { ...context, reporter }));
}

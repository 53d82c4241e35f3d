/** A wait that fails does so after the object has been created, and may leave it out of the state. */
import { quote, valueAt } from '../../core/value';
import { providerType } from '../../providers/kubernetes/provider-type';
import { isCollection } from '../../providers/kubernetes/tokens-in-manifest';
import { NEWEST_MINOR } from '../../schema/builtin';
import type { Field } from '../../schema/field';
import { compilePattern } from '../../schema/formats/pattern';
import { innerSchema } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import type { CheckedObject } from '../checked-object';
import { follow, parseFieldPath, PATH_SYNTAX } from './field-path';
import { invalidTimeout, invalidWait } from './rules';

const ROLLED_OUT = ['Deployment', 'DaemonSet', 'StatefulSet'];
const DURATION = /^(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[nu\u00b5\u03bcm]?s|m|h))+)$/;

/** A wait sees the status too, and a custom resource's metadata only as its CRD declares it. */
function schemaOf({ kind }: CheckedObject): Schema | undefined {
  if (kind.origin === 'unknown') return undefined;
  return kind.origin === 'builtin' ? kind.schema : kind.version.schema;
}

function checkRollout(rollout: Field, { identity: { group, kind }, normalised }: CheckedObject): void {
  if (rollout.boolean !== true || group === undefined || kind === undefined) return;
  if (group !== 'apps' || !ROLLED_OUT.includes(kind)) {
    const message = `Only a Deployment, a DaemonSet or a StatefulSet has a rollout to wait for, and this is a ${kind}.`;
    rollout.report(invalidWait, message, 'wait for a condition or for fields.');
  } else if (valueAt(normalised, 'spec', 'updateStrategy', 'type') === 'OnDelete') {
    rollout.report(invalidWait, 'With the strategy OnDelete there is no rollout to wait for.', 'wait for fields.');
  }
}

function checkConditions(condition: Field, { kind }: CheckedObject): void {
  if (kind.origin !== 'builtin' || !condition.isFilled) return;
  if (innerSchema(innerSchema(kind.schema, 'status'), 'conditions') !== undefined) return;
  condition.report(invalidWait, 'This kind has no conditions, so the wait would never end.', 'wait for fields.');
}

function checkFields(fields: Field, subject: CheckedObject): void {
  const severity =
    subject.kind.origin === 'builtin' && subject.context.target.kubernetes > NEWEST_MINOR ? 'warning' : 'error';
  for (const entry of fields.entries) {
    const { name, text } = entry;
    if (text !== undefined && text !== '*' && compilePattern(text) === undefined) {
      entry.report(invalidWait, `${quote(text)} is not a regular expression that Go takes.`, 'correct or escape it.');
    }
    if (name === undefined) continue;
    const steps = parseFieldPath(name);
    const { schema, fault } = follow(steps ?? [], schemaOf(subject));
    if (steps === undefined) {
      entry.report(invalidWait, `The provider can't parse ${quote(name)} as a path.`, `${PATH_SYNTAX}.`);
    } else if (fault) {
      entry.report(invalidWait, `The wait would never end: ${fault.reason}.`, fault.fix, { severity });
    } else if (isCollection(providerType(schema))) {
      entry.report(invalidWait, 'The provider can match only text, a number or a boolean.', 'name a field inside it.');
    }
  }
}

/** Takes `wait`, or the older `waitFor`. */
export function checkWait(wait: Field, subject: CheckedObject): void {
  const [rollout, fields, condition] = [wait.get('rollout'), wait.get('fields'), wait.get('condition')];
  const modes = [rollout, fields].filter((mode) => mode.isSet).concat(condition.isFilled ? condition : []);
  if (modes.length > 1) {
    const message = `The provider waits in only one way, and this has ${modes.map(({ name }) => name).join(' and ')}.`;
    wait.report(invalidWait, message, 'keep one of them.');
  }
  checkRollout(rollout, subject);
  checkFields(fields, subject);
  checkConditions(condition, subject);
}

export function checkTimeouts(timeouts: Field): void {
  for (const timeout of timeouts.entries) {
    const text = timeout.number?.toString() ?? timeout.text?.replace(/^\+/, '');
    if (!text || (DURATION.test(text) && /[1-9]/.test(text))) continue;
    const example = /^[1-9]\d*$/.test(text) ? `'${text}s' or '${text}m'` : "'90s', '10m' or '1h30m'";
    const message = `${quote(timeout.value)} is not a positive duration with a unit.`;
    timeout.report(invalidTimeout, message, `write ${example}.`);
  }
}

/** Values that don't reach the cluster as they are written. */
import type { RuleInfo } from '../../core/finding';
import { formatPath } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { holdsNullOrUnknown, isMap, quote, type Value } from '../../core/value';
import { zeroOf } from '../../kubernetes/normalise/stored-form';
import { type ProviderManifest } from '../../providers/kubernetes/provider-manifest';
import { providerSchema } from '../../providers/kubernetes/provider-type';
import { bundledMinor, NAME_YOUR_VERSION } from '../../schema/builtin';
import { whenGateIsOn } from '../../schema/builtin/feature-gates';
import { innerSchema } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import type { CheckedObject } from '../checked-object';
import { fixForNull } from './nulls';
import { checkListUnknownAtPlan } from './plan-time';
import { featureGated, nullValue, numericString } from './rules';
import { VIA_HELM } from './via-helm-advice';

/** `resources:` with only comments below it. Where no default steps in, a controller reads it as left out. */
function isBareKey(schema: Schema | undefined): boolean {
  if (!schema?.nullable || schema.default !== undefined) return false;
  return schema.type === 'object' || schema.type === 'array';
}

class ValueChecker {
  private readonly path: (string | number)[] = [];

  constructor(private readonly subject: CheckedObject) {}

  visit(value: Value, schema: Schema | undefined): void {
    if (Array.isArray(value)) {
      value.forEach((item, index) => this.entry(index, item, schema));
    } else if (isMap(value)) {
      for (const key of Object.keys(value)) {
        if (key !== 'status' || this.path.length > 0) this.entry(key, value[key] as Value, schema);
      }
    }
  }

  private entry(step: string | number, value: Value, owner: Schema | undefined): void {
    // In a built-in kind the server refuses digits in quotes, or they are text.
    if (typeof value !== 'object' && (typeof value !== 'string' || !owner || owner.builtin)) return;
    const schema = innerSchema(owner, step);
    if (schema?.builtin && !holdsNullOrUnknown(value)) return;
    this.path.push(step);
    if (value === null) this.checkNull(step, schema, owner);
    else if (value instanceof Unknown) checkListUnknownAtPlan(value, schema, this.path, this.subject.context.reporter);
    else if (typeof value !== 'string') this.visit(value, schema);
    else if (schema?.['x-kubernetes-int-or-string']) this.checkDigits(value, schema);
    this.path.pop();
  }

  private report(rule: RuleInfo, message: string, fix: string, severity = rule.severity): void {
    this.subject.context.reporter.report(rule, [...this.path], message, fix, { severity });
  }

  private checkNull(step: string | number, schema: Schema | undefined, owner: Schema | undefined): void {
    if (owner?.builtin && owner.name !== undefined) return;
    const zero = schema?.builtin ? zeroOf(schema) : null;
    if (zero !== null) {
      const read = isMap(zero) ? 'an empty map, {}' : quote(zero);
      const message = `The server reads a null here as ${read}.`;
      return this.report(nullValue, message, 'leave it out, or write what you mean.');
    }
    // The server prunes a null that isn't nullable, an enum never matches one, and generators leave the timestamp.
    const isIdle = (schema && !schema.builtin && !schema.nullable && schema.type) || this.path.at(-2) === 'enum';
    if (isIdle || (typeof step === 'string' && isBareKey(schema)) || step === 'creationTimestamp') return;
    if (this.subject.kind.origin === 'unknown' && this.path[0] === 'metadata') return;
    if (fixForNull(this.subject, this.path)) return;
    const message = `kubernetes_manifest can't send a null, so ${formatPath([step])} is left out.`;
    this.report(nullValue, message, `leave it out, or if the null matters, ${VIA_HELM}.`);
  }

  private checkDigits(text: string, schema: Schema): void {
    if (!/^[+-]?\d{1,18}$/.test(text)) return;
    const number = String(BigInt(text.replace('+', '')));
    // Only a quantity has such a pattern, and to a quantity the two are the same.
    if (number === text && String(schema.pattern).includes('[KMGTPE]i')) return;
    const message = `kubernetes_manifest sends ${quote(text)} as the number ${number}`;
    const fix = `write ${number}, unquoted, or if it must stay text, ${VIA_HELM}.`;
    if (number === text) this.report(numericString, `${message}.`, fix);
    else this.report(numericString, `${message}, and then fails on the difference.`, fix, 'error');
  }
}

export function checkChangedValues(subject: CheckedObject, gatedOff: ProviderManifest['gatedOff']): void {
  const { object, kind, context } = subject;
  for (const { path, gate } of gatedOff) {
    const message = `Kubernetes 1.${bundledMinor(context.target.kubernetes)} drops this field unless ${whenGateIsOn(gate)}.`;
    const fix = `remove it, ${NAME_YOUR_VERSION}, or acknowledge this if that feature gate is on.`;
    context.reporter.report(featureGated, path, message, fix);
  }
  if (kind.origin === 'builtin' && !holdsNullOrUnknown(object)) return;
  new ValueChecker(subject).visit(object, providerSchema(kind, context.target.kubernetes));
}

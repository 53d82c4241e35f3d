import type { Budget } from '../../cel/evaluate';
import { kubernetesLibrary } from '../../cel/functions';
import { toCel } from '../../cel/input';
import { compile, type Program, run } from '../../cel/program';
import { type CelValue, CelError, Optional } from '../../cel/values';
import { SINCE } from '../../kubernetes/versions';
import type { CustomSchema } from '../../schema/crd/custom-schema';
import { resolveFieldPath } from '../../schema/crd/field-path';
import type { CheckContext, Field } from '../../schema/field';
import type { CelRule } from '../../schema/schema';
import { validationRule } from './rules';

// About what the server allows for one rule, and far more than real objects take in all.
const STEPS_FOR_AN_OBJECT = 1_000_000;
const LONGEST_RULE_SHOWN = 300;

const programs = new WeakMap<CelRule, Map<string, Program | CelError>>();

function programOf(rule: CelRule, gives: 'bool' | 'string', schema: CustomSchema, minor: number): Program | CelError {
  const compiled = programs.get(rule) ?? new Map<string, Program | CelError>();
  const source = gives === 'bool' ? rule.rule : (rule.messageExpression ?? '');
  const options = { library: kubernetesLibrary(), minor, schema, gives, optionalOldSelf: rule.optionalOldSelf };
  const program = compiled.get(gives + minor) ?? compile(source, options);
  programs.set(rule, compiled.set(gives + minor, program));
  return program;
}

function oneLine(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > LONGEST_RULE_SHOWN ? `${line.slice(0, LONGEST_RULE_SHOWN)}…` : line;
}

interface RuleOptions {
  readonly isDefault?: boolean;
  /** Errors have been found, which may well be why a rule has no value. */
  readonly hasFaults: boolean;
}

function checkRule(field: Field, rule: CelRule, context: CheckContext, budget: Budget, options: RuleOptions): void {
  const { reporter } = context;
  const minor = context.target.kubernetes;
  const schema = field.schema as CustomSchema;
  const skip = (why: string): void => reporter.unchecked(field.path, `${why}: ${oneLine(rule.rule)}`);
  const program = programOf(rule, 'bool', schema, minor);
  if (program instanceof CelError) return skip(`The CRD's rule does not compile, since ${program.reason}`);
  if (program.usesOldSelf && !options.isDefault) {
    // On creation there is no old value. An older server skips such a rule even where that is optional.
    if (!rule.optionalOldSelf || minor < SINCE.CRDValidationRatcheting) return;
  }
  const self = toCel(field.value ?? null, schema);
  const evaluate = (expression: Program): CelValue =>
    run(expression, kubernetesLibrary(), budget, self, rule.optionalOldSelf ? new Optional() : self);
  const result = evaluate(program);
  if (result === true) return;

  const fix = `make the CRD's rule hold: ${oneLine(rule.rule)}`;
  const stated = rule.message?.trim();
  if (result instanceof CelError) {
    if (result.undecided) return skip(`The CRD's rule was not evaluated, since ${result.reason}`);
    if (options.hasFaults) return;
    const message = `The CRD's rule${stated ? ` "${stated}"` : ''} fails, since ${result.reason}.`;
    return reporter.report(validationRule, field.path, message, fix);
  }
  if (result !== false) return skip("The CRD's rule does not give true or false");
  const wording = rule.messageExpression === undefined ? undefined : programOf(rule, 'string', schema, minor);
  const computed = wording === undefined || wording instanceof CelError ? undefined : evaluate(wording);
  const message = (typeof computed === 'string' && oneLine(computed)) || stated || 'This breaks a rule of the CRD.';
  const { keys = [] } = resolveFieldPath(rule.fieldPath ?? '', schema) ?? {};
  reporter.report(validationRule, [...field.path, ...keys], message, fix);
}

/** Evaluates the `x-kubernetes-validations` of these fields, as the server does when it creates an object. */
export function checkRules(fields: readonly Field[], context: CheckContext, options: RuleOptions): void {
  const budget = { steps: STEPS_FOR_AN_OBJECT };
  for (const field of fields) {
    for (const rule of field.schema?.['x-kubernetes-validations'] ?? [])
      checkRule(field, rule, context, budget, options);
  }
}

import { type RuleInfo, withReport } from '../../core/finding';
import { rewriteEntries, rewriteItems } from '../../core/rewrite';
import { isMap, type Value } from '../../core/value';
import { type CheckContext, Field } from '../../schema/field';
import { childSchema } from '../../schema/schema';
import { walk } from '../../schema/walk';
import type { ConfigSchema } from './config-schema';
import { invalidPromql, unknownConfigKey } from './rules';

/** A program that reads configuration from an object. */
export interface Program {
  readonly rule: RuleInfo;
  readonly schema: ConfigSchema;
}

/** A scalar or key, or an Unknown in its place if something else fills it in. */
export interface Substitution {
  value(text: string, schema: ConfigSchema | undefined): Value | undefined;
  key(text: string): string;
}

/** As Go's YAML decoder reads a value: any scalar will do for text. */
function decode(value: Value, schema: ConfigSchema | undefined, substitution?: Substitution): Value {
  if (Array.isArray(value)) return rewriteItems(value, (item) => decode(item, schema?.items, substitution));
  if (isMap(value)) {
    const decoded = rewriteEntries(value, (item, key) => decode(item, childSchema(schema, key), substitution));
    if (substitution === undefined) return decoded;
    return Object.fromEntries(Object.entries(decoded).map(([key, item]) => [substitution.key(key), item]));
  }
  if (typeof value === 'object') return value;
  return substitution?.value(String(value), schema) ?? (schema?.type === 'string' ? String(value) : value);
}

/** Walks a configuration. The findings of the walker and of the tables get the program's own rule. */
export function checkConfig(config: Value, program: Program, context: CheckContext, substitution?: Substitution): void {
  const reporter = withReport(context.reporter, (rule, ...rest) => {
    context.reporter.report(rule === invalidPromql || rule === unknownConfigKey ? rule : program.rule, ...rest);
  });
  const root = Field.root(decode(config, program.schema, substitution), program.schema, { ...context, reporter });
  walk(root, (field, schema: ConfigSchema) => schema.check?.(field));
}

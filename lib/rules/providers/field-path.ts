/** The paths of `computedFields` and `wait.fields`, which the provider reads as Terraform traversals. */
import { didYouMean } from '../../core/suggest';
import { providerType } from '../../providers/kubernetes/provider-type';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';

/** `.name` finds only a field of a struct, and `["name"]` only an entry of a map. */
export interface Step {
  readonly key: string | number;
  readonly bracketed: boolean;
}

export const PATH_SYNTAX = 'write names, positions and keys as in spec.ports[0].port or metadata.labels["a.b/c"]';

const STEP = /\s*(?:\.\s*([\p{ID_Start}_][\p{ID_Continue}-]*)|\[\s*(?:(\d+)|"((?:[^"\\\n]|\\.)*)")\s*\])/uy;

/** Undefined where the provider can't parse it. */
export function parseFieldPath(text: string): Step[] | undefined {
  const dotted = `.${text.trim()}`;
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < dotted.length;) {
    const match = STEP.exec(dotted);
    if (match === null) return undefined;
    const [, name, index, key = ''] = match;
    steps.push({ key: name ?? (index === undefined ? key : Number(index)), bracketed: name === undefined });
  }
  return steps;
}

export interface Destination {
  /** Undefined where the path leaves what the schema describes. */
  readonly schema?: Schema;
  /** Why the path can never match, and what to write. */
  readonly fault?: { readonly reason: string; readonly fix: string };
  /** The position of the first step that names an entry of a map. */
  readonly entryAt?: number;
}

function faultOf({ key, bracketed }: Step, schema: Schema): Destination['fault'] {
  const type = providerType(schema);
  if (typeof key === 'number') {
    if (type === 'list') return undefined;
    return { reason: `what stands before [${key}] is not a list`, fix: `remove [${key}].` };
  }
  if (type === 'list') return { reason: `what stands before ${key} is a list`, fix: 'add a position, such as [0].' };
  if (type === 'map') return bracketed ? undefined : { reason: `${key} is a key of a map`, fix: `write ["${key}"].` };
  if (innerSchema(schema, key) !== undefined) {
    return bracketed ? { reason: `${key} is a field, not a key of a map`, fix: `write .${key}.` } : undefined;
  }
  const fix = didYouMean(key, Object.keys(propertiesOf(schema) ?? {})) ?? 'correct the path.';
  return { reason: `there is no field ${key}`, fix };
}

export function follow(steps: readonly Step[], root: Schema | undefined): Destination {
  let schema = root;
  let entryAt: number | undefined;
  for (const [position, step] of steps.entries()) {
    const type = providerType(schema);
    if (schema === undefined || type === undefined || type === 'dynamic') return { entryAt };
    if (type === 'map') entryAt ??= position;
    const fault = faultOf(step, schema);
    if (fault) return { fault, entryAt };
    schema = innerSchema(schema, step.key);
  }
  return { schema, entryAt };
}

/** What the compiler checks for TypeScript, checked for JavaScript and for `any`: no prop may be lost without a word. */
import { TerraformProvider, Token } from 'cdktf';
import type { DeferredFinding } from '../../core/finding';
import { editDistance, suggestOneOf } from '../../core/suggest';
import { isRecord, own } from '../../core/value';
import { invalidProp } from '../../rules/props/rules';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';

export interface PropType {
  /** Completes "This prop takes". */
  readonly wanted: string;
  readonly test: (value: unknown) => boolean;
  readonly fix?: string;
  readonly required?: boolean;
}

export type PropTypes = Readonly<Record<string, PropType>>;

const isText = (value: unknown): boolean => typeof value === 'string';

export const ANYTHING: PropType = { wanted: 'anything', test: () => true };
export const TEXT: PropType = { wanted: 'a string', test: isText };
export const REQUIRED_TEXT: PropType = { ...TEXT, required: true };
export const TEXTS: PropType = {
  wanted: 'a list of strings',
  test: (list) => Array.isArray(list) && list.every(isText),
};
export const BOOLEAN: PropType = { wanted: 'true or false', test: (value) => typeof value === 'boolean' };
export const FUNCTION: PropType = { wanted: 'a function', test: (value) => typeof value === 'function' };
export const RECORD: PropType = { wanted: 'a plain object', test: isRecord };

// Terraform converts such text.
export const FLAG: PropType = {
  wanted: 'true or false',
  test: (value) => /^(true|false)$/.test(typeof value === 'object' ? '' : String(value)) || Token.isUnresolved(value),
};
export const NUMBER: PropType = {
  wanted: 'a number',
  test: (value) =>
    typeof value === 'number' || (isText(value) && /^-?\d+$/.test(String(value))) || Token.isUnresolved(value),
};

export const DEPENDENCIES: PropType = {
  wanted: 'a list of Terraform resources',
  test: (list) =>
    Array.isArray(list) && list.every((item) => typeof item === 'object' && item !== null && 'fqn' in item),
  fix: "give resources, such as a set's `resources` or a volume's `resource`.",
};

export const PROVIDER: PropType = {
  wanted: 'a Kubernetes provider',
  test: (given) => TerraformProvider.isTerraformProvider(given) && given.terraformResourceType === 'kubernetes',
};

const NO_VALUE = 'no value here';

/** For the prop of a similar construct, which this one would ignore. */
export const elsewhere = (fix: string): PropType => ({ wanted: NO_VALUE, test: () => false, fix });

function faultOf(
  name: string,
  given: Record<string, unknown>,
  types: PropTypes,
): Omit<DeferredFinding, 'rule'> | undefined {
  const type = own(types, name);
  if (type !== undefined) {
    const fix = type.fix ?? `give ${type.wanted}.`;
    return type.test(given[name]) ? undefined : { message: `This prop takes ${type.wanted}.`, fix };
  }
  // Props are often spread in from a larger object, so only a near miss counts.
  const meant = Object.keys(types).find(
    (known) =>
      known.length > 8 && given[known] === undefined && editDistance(name.toLowerCase(), known.toLowerCase(), 1) <= 1,
  );
  return meant === undefined ? undefined : { message: 'There is no such prop.', fix: `did you mean ${meant}?` };
}

/** The props that are of use, and a finding for each of the others. Null counts as not given. */
export function checkProps<Props extends object>(
  written: Props,
  types: PropTypes,
): { props: Props; findings: DeferredFinding[] } {
  let given = (written ?? {}) as Record<string, unknown>;
  const findings: DeferredFinding[] = [];
  for (const name of Object.keys(given)) {
    const fault = (given[name] ?? null) === null ? undefined : faultOf(name, given, types);
    if (fault) findings.push({ rule: invalidProp, path: [name], ...fault });
    if (fault || given[name] === null) given = { ...given, [name]: undefined };
  }
  for (const name in types) {
    if (!types[name]?.required || given[name] !== undefined || findings.some(({ path }) => path?.[0] === name))
      continue;
    const fix = `give ${types[name].wanted}.`;
    findings.push({ rule: invalidProp, path: [name], message: 'This prop is missing.', fix });
  }
  return { props: given as Props, findings };
}

/** For a construct whose props are never spread in from those of another. Takes what `checkProps` has left. */
export function unknownProps(props: object, types: PropTypes): DeferredFinding[] {
  return Object.entries(props).flatMap(([name, value]) => {
    if (value === undefined || own(types, name)) return [];
    const known = Object.keys(types).filter((each) => types[each]?.wanted !== NO_VALUE);
    return { rule: invalidProp, path: [name], message: 'There is no such prop.', fix: suggestOneOf(name, known) };
  });
}

export function deferFindings(origin: ConstructOrigin, findings: readonly DeferredFinding[]): void {
  for (const finding of findings) deferFinding(origin, finding);
}

/** The tables of this folder as CRDs and objects, which the library and the server judge alike. */
import { FAILING, SCHEMA, SPEC, TRUE } from '../../cel/expressions';
import { FORMAT_SAMPLES } from './formats';
import { crdOf, listOf, object, resourceOf, rules, string } from './builders';

export const crdWithRule = (rule: string) => crdOf('Rule', { ...SCHEMA, ...rules(rule) });

const not = (rule: string) => `!(${rule})`;
const ALL = [...TRUE, ...FAILING].flatMap((rule) => [rule, not(rule)]);

/** One CRD with every rule that compiles, each with its number for a message. */
export const ruleSample = {
  crd: crdOf('Ruled', { ...SCHEMA, ...rules(...ALL.map((rule, index) => ({ rule, message: `<${index}>` }))) }),
  resource: resourceOf('Ruled', SPEC),
  broken: ALL.filter((rule) => !TRUE.includes(rule)),
  /** The rules that these messages name. */
  namedIn: (messages: string[]) => ALL.filter((_, index) => messages.some((text) => text.includes(`<${index}>`))),
};

const formats = Object.entries(FORMAT_SAMPLES);

export const formatSample = {
  crd: crdOf(
    'Formatted',
    object(Object.fromEntries(formats.map(([format]) => [format, listOf({ ...string, format })]))),
  ),
  resource: resourceOf('Formatted', Object.fromEntries(formats.map(([format, texts]) => [format, texts.flat()]))),
  refusedPaths: formats
    .flatMap(([format, [taken, refused]]) => refused.map((_, index) => `spec.${format}[${taken.length + index}]`))
    .sort(),
};

/** By a custom that nearly all charts keep, values under some keys are copied into a pod as they are. */
import type { Path } from '../../core/path';
import { builtinType, NEWEST_MINOR } from '../../schema/builtin';
import { childSchema, type Schema } from '../../schema/schema';

const core = (name: string): Schema => builtinType(`core.v1.${name}`, NEWEST_MINOR);
const listOf = (name: string): Schema => ({ type: 'array', items: core(name) });

/** Any resource may be named here, but these are the ones that get misspelt. */
const AMOUNTS: Schema = { type: 'object', properties: { cpu: {}, memory: {}, 'ephemeral-storage': {} } };

const SHAPES: readonly (readonly [key: RegExp, shapes: () => Schema[]])[] = [
  [/^resources$/, () => [core('ResourceRequirements'), { properties: { limits: AMOUNTS, requests: AMOUNTS } }]],
  [/[sS]ecurityContext$/, () => [core('SecurityContext'), core('PodSecurityContext')]],
  [/^(?:liveness|readiness|startup)Probe$/, () => [core('Probe')]],
  [/^affinity$/, () => [core('Affinity')]],
  [/^lifecycle$/, () => [core('Lifecycle')]],
  [/^dnsConfig$/, () => [core('PodDNSConfig')]],
  [/^tolerations$/, () => [listOf('Toleration')]],
  [/^topologySpreadConstraints$/, () => [listOf('TopologySpreadConstraint')]],
  [/^hostAliases$/, () => [listOf('HostAlias')]],
  [/^(?:env|extraEnvs?|extraEnvVars)$/, () => [listOf('EnvVar')]],
  [/^(?:envFrom|extraEnvs?From)$/, () => [listOf('EnvFromSource')]],
  [/^(?:v|extraV)olumes$/, () => [listOf('Volume')]],
  [/^(?:v|extraV)olumeMounts$/, () => [listOf('VolumeMount')]],
  [/^(?:init|extra|extraInit)Containers$/, () => [listOf('Container')]],
];

/** The Kubernetes types that a value under this key has, where a chart copies it whole. */
export function shapesByCustom(key: string): Schema[] {
  return SHAPES.find(([pattern]) => pattern.test(key))?.[1]() ?? [];
}

export function shapesBelow(shapes: readonly Schema[], key: string | number): Schema[] {
  return shapes.flatMap((shape) => (typeof key === 'number' ? shape.items : childSchema(shape, key)) ?? []);
}

/** The types that the value at a path has if the chart keeps the custom, which only its templates can tell. */
export const shapesAt = (path: Path): Schema[] =>
  path.reduce<Schema[]>(
    (shapes, key) => (shapes.length > 0 ? shapesBelow(shapes, key) : shapesByCustom(String(key))),
    [],
  );

export const fieldsOf = (shapes: readonly Schema[]): string[] =>
  shapes.flatMap(({ properties = {} }) => Object.keys(properties));

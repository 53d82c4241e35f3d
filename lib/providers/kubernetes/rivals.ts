/** The fields that a person may set in a struct, and that can't stay once an apply has taken back the struct's own. */
import { oncePerObject } from '../../core/once';
import { isUnknownKey } from '../../core/unknown';
import { fingerprint, isMap, valueAt, type ValueMap } from '../../core/value';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';

export interface Rivals {
  readonly names: readonly string[];
  /** They clash only if the same person has changed this field too. */
  readonly beside?: string;
  /** They clash only if they hold one of these keys. */
  readonly holding?: readonly string[];
  /** These are the struct's own, and clash where they have another value: the server then adds or drops fields. */
  readonly values?: ValueMap;
}

type Rule = (struct: ValueMap) => Rivals | false;

function oneOf(...names: string[]): Rule {
  return (struct) => names.some((name) => name in struct) && { names: names.filter((name) => !(name in struct)) };
}

function onlyForType(type: string, name: string): Rule {
  return (struct) => typeof struct.type === 'string' && struct.type !== type && { names: [name] };
}

function serviceSpec({ type, externalTrafficPolicy, sessionAffinity }: ValueMap): Rivals {
  const deciding = Object.entries({
    type,
    externalTrafficPolicy: type === 'LoadBalancer' && externalTrafficPolicy,
    sessionAffinity: sessionAffinity === 'None' && sessionAffinity,
  }).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  return { names: deciding.map(([name]) => name), values: Object.fromEntries(deciding) };
}

/** A request that stays may exceed the limit that comes back. */
function resources({ limits, requests }: ValueMap): Rivals | false {
  const holding = Object.keys(isMap(limits) ? limits : {}).filter((name) => valueAt(requests, name) === undefined);
  return holding.length > 0 && !holding.some(isUnknownKey) && { names: ['requests'], beside: 'limits', holding };
}

/** By built-in type. The sources of variables and volumes are watched with their lists. */
const RULES: Readonly<Record<string, Rule>> = {
  'apps.v1.DeploymentStrategy': onlyForType('RollingUpdate', 'rollingUpdate'),
  'apps.v1.StatefulSetUpdateStrategy': onlyForType('RollingUpdate', 'rollingUpdate'),
  'admissionregistration.v1.WebhookClientConfig': oneOf('url', 'service'),
  'core.v1.AppArmorProfile': onlyForType('Localhost', 'localhostProfile'),
  'core.v1.EnvVarSource': oneOf('configMapKeyRef', 'fieldRef', 'fileKeyRef', 'resourceFieldRef', 'secretKeyRef'),
  'core.v1.LifecycleHandler': oneOf('exec', 'httpGet', 'sleep', 'tcpSocket'),
  'core.v1.PodResourceClaim': oneOf('resourceClaimName', 'resourceClaimTemplateName'),
  'core.v1.Probe': oneOf('exec', 'grpc', 'httpGet', 'tcpSocket'),
  'core.v1.ResourceRequirements': resources,
  'core.v1.SeccompProfile': onlyForType('Localhost', 'localhostProfile'),
  'core.v1.SecurityContext': ({ allowPrivilegeEscalation, privileged }) =>
    allowPrivilegeEscalation === false &&
    privileged === undefined && { names: ['privileged'], beside: 'allowPrivilegeEscalation' },
  'core.v1.ServiceSpec': serviceSpec,
  'core.v1.VolumeMount': oneOf('subPath', 'subPathExpr'),
  'networking.v1.IngressBackend': oneOf('resource', 'service'),
  'networking.v1.ServiceBackendPort': oneOf('name', 'number'),
  'policy.v1.PodDisruptionBudgetSpec': oneOf('maxUnavailable', 'minAvailable'),
};

/** For each constraint of a CRD's struct, the fields that it names. */
const tiedFieldsOf = oncePerObject((schema: Schema): string[][] => {
  const { oneOf: branches, not, maxProperties, 'x-kubernetes-validations': rules } = schema as ValueMap;
  const constraints = [branches, not, ...[rules ?? []].flat().map((each) => valueAt(each, 'rule'))];
  // The server would fill in a field with a default for anyone.
  const fields = Object.keys(propertiesOf(schema) ?? {}).filter(
    (name) => innerSchema(schema, name)?.default === undefined,
  );
  const groups = constraints.map((constraint) => {
    const words = new Set(
      fingerprint(constraint ?? null)
        .replaceAll('\\n', ' ')
        .match(/\w+/g),
    );
    return fields.filter((field) => words.has(field));
  });
  return maxProperties === undefined ? groups : [fields];
});

function tiedFields(struct: ValueMap, schema: Schema): Rivals {
  const tied = tiedFieldsOf(schema).filter((group) => group.some((name) => name in struct));
  return { names: [...new Set(tied.flat())].filter((name) => !(name in struct)) };
}

export function rivalsOf(struct: ValueMap, schema: Schema | undefined): Rivals | undefined {
  const rivals = schema?.builtin ? RULES[schema.name ?? '']?.(struct) : schema && tiedFields(struct, schema);
  return rivals && rivals.names.length > 0 ? rivals : undefined;
}

export const GROUP = 'custom.example';

export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const open = { 'x-kubernetes-preserve-unknown-fields': true };
export const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
export const listOf = (items, rest = {}) => ({ type: 'array', items, ...rest });
export const mapOf = (additionalProperties, rest = {}) => ({ type: 'object', additionalProperties, ...rest });
export const keyedBy = (...keys) => ({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys });
export const rules = (...entries) => ({
  'x-kubernetes-validations': entries.map((entry) => (typeof entry === 'string' ? { rule: entry } : entry)),
});

/** A CRD with this schema at its root. `version` and `spec` are merged over the usual ones. */
export function crdWithRoot(kind: string, root, version = {}, spec = {}) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: root }, ...version }],
      ...spec,
    },
  };
}

/** A CRD whose `spec` has this schema. */
export const crdOf = (kind: string, schema, version = {}, spec = {}) =>
  crdWithRoot(kind, object({ spec: schema }), version, spec);

export const resourceOf = (kind: string, spec, rest = {}) => ({
  apiVersion: `${GROUP}/v1`,
  kind,
  metadata: { name: 'sample', namespace: 'default' },
  spec,
  ...rest,
});

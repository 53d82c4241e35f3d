const text = { type: 'string' };
const freeForm = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const struct = (properties) => ({ type: 'object', properties });
const listOf = (properties) => ({ type: 'array', items: struct(properties) });
const textMap = { type: 'object', additionalProperties: text };
const integer = { type: 'integer' };

const container = {
  name: text,
  image: text,
  ports: listOf({ containerPort: integer }),
  readinessProbe: struct({ httpGet: struct({ path: text, port: integer }), initialDelaySeconds: integer }),
  env: listOf({
    name: text,
    value: text,
    valueFrom: struct({ secretKeyRef: struct({ name: text, key: text }), fieldRef: freeForm }),
  }),
};

const template = struct({
  metadata: { ...freeForm, properties: { annotations: textMap, labels: textMap } },
  spec: struct({ containerConcurrency: integer, containers: listOf(container) }),
});

/** As much of a Knative Service as the cases use, with its free-form spots where Knative has them. */
export const KNATIVE_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'services.serving.knative.dev' },
  spec: {
    group: 'serving.knative.dev',
    scope: 'Namespaced',
    names: { kind: 'Service', plural: 'services', shortNames: ['ksvc'] },
    versions: [
      { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: struct({ spec: struct({ template }) }) } },
    ],
  },
};

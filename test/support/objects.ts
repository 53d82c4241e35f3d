/** Small valid objects in the namespace `default`. */

export const configMap = (name, data: object = { a: 'b' }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default', ...metadata },
  data,
});

export const secret = (name, rest = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace: 'default' },
  ...rest,
});

export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const deployment = (name, container = {}, pod = {}, annotations?) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, namespace: 'default' },
  spec: {
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name }, annotations },
      spec: { containers: [{ name: 'main', image: 'app:1', ...container }], ...pod },
    },
  },
});

/** A CRD in the group `tests.example` whose spec takes anything. */
export const crd = (kind, scope = 'Namespaced') => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.tests.example` },
  spec: {
    group: 'tests.example',
    scope,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: { spec: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
          },
        },
      },
    ],
  },
});

export const custom = (kind, name, spec = {}, metadata = {}) => ({
  apiVersion: 'tests.example/v1',
  kind,
  metadata: { name, ...metadata },
  spec,
});

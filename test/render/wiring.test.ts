import { Checks, SafeHelmRelease, SafeManifestSet } from 'cdktf-safe-k8s';
import { chartFolder } from '../support/charts';
import { findingsOf } from '../support/stack';

const chart = chartFolder({
  defaults: { existingSecret: '' },
  template: `
apiVersion: apps/v1
kind: Deployment
metadata: { name: cache }
spec:
  replicas: 1
  selector: { matchLabels: { app: cache } }
  template:
    metadata: { labels: { app: cache } }
    spec:
      containers:
        - name: main
          image: cache:1
          resources: { requests: { cpu: 100m } }
          {{- with .Values.existingSecret }}
          envFrom: [{ secretRef: { name: {{ . }} } }]
          {{- end }}
---
apiVersion: v1
kind: Service
metadata: { name: cache }
spec: { selector: { app: cache }, ports: [{ port: 6379 }] }
`,
});

function found(sources, values = {}, rule?) {
  const findings = findingsOf((stack) => {
    new SafeHelmRelease(stack, 'release', { name: 'cache', namespace: 'shop', chart, values });
    new SafeManifestSet(stack, 'objects', { sources, namespace: 'shop' });
    if (rule) Checks.of(stack).addRule(rule);
  });
  return findings.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`);
}

const object = (apiVersion, kind, rest, name = 'shop') => ({ apiVersion, kind, metadata: { name }, ...rest });
const ingress = (name, number) =>
  object('networking.k8s.io/v1', 'Ingress', { spec: { defaultBackend: { service: { name, port: { number } } } } });
const enforcing = (level) =>
  object('v1', 'Namespace', { metadata: { name: 'shop', labels: { 'pod-security.kubernetes.io/enforce': level } } });
const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'cache' };

test.each([
  [[], [ingress('cache', 6379), enforcing('baseline')]],
  [['error missing-service-port spec.defaultBackend.service.port.number'], [ingress('cache', 80)]],
  [['warning missing-object spec.defaultBackend.service.name'], [ingress('cache-svc', 6379)]],
  [['error pod-security metadata.labels[pod-security.kubernetes.io/enforce]'], [enforcing('restricted')]],
  [
    ['warning replicas-with-autoscaler spec.scaleTargetRef'],
    [object('autoscaling/v2', 'HorizontalPodAutoscaler', { spec: { scaleTargetRef, maxReplicas: 3 } })],
  ],
])('objects beside what a chart renders give %j', (expected, sources) => expect(found(sources)).toEqual(expected));

test('a value that misspells a Secret of the stack is reported at the value', () => {
  const secret = object('v1', 'Secret', {}, 'cache-login');
  expect(found([secret], { existingSecret: 'cache-logn' })).toEqual(['warning missing-object existingSecret']);
});

test("a user's rule finds what a chart renders among the other objects", () => {
  const check = (_, context) => {
    if (context.template) return;
    for (const { kind } of context.objects({ namespace: 'shop' }))
      context.report({ path: kind, message: 'a', fix: 'b' });
  };
  expect(found([ingress('cache', 6379)], {}, { id: 'look', check })).toEqual([
    'error look Service',
    'error look Deployment',
  ]);
});

test.each(['error', 'warning'])(
  "a user's rule (%s) judges what a chart renders, at the value that causes it",
  (severity) => {
    const check = ({ kind, spec }, context) => {
      const report = (path) => context.report({ path, message: 'a', fix: 'b' });
      if (kind === 'Service' && spec.type === undefined) report('spec.type');
      if (kind === 'Deployment' && JSON.stringify(spec).includes('legacy'))
        report('spec.template.spec.containers[0].envFrom[0].secretRef.name');
    };
    expect(found([], { existingSecret: 'legacy-login' }, { id: 'ours', severity, check }).sort()).toEqual([
      `${severity} ours `,
      `${severity} ours existingSecret`,
    ]);
  },
);

test.each([
  ['image.tag', { image: { tag: 'latest' } }],
  ['image', { image: { repository: 'shop', tag: 'latest' } }],
  ['', { note: 'stable' }],
])("a team's rule on a text made of several values reports at '%s'", (path, values) => {
  const template = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }
data: { image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}", note: "{{ .Values.note }}" }`;
  const chart = chartFolder({ template, defaults: { image: { repository: 'base', tag: 'stable' }, note: '' } });
  const findings = findingsOf((stack) => {
    new SafeHelmRelease(stack, 'release', { name: 'a', chart, values });
    Checks.of(stack).addRule({
      id: 'moves',
      check: (_, { report }) => report({ path: 'data.image', message: 'a', fix: 'b' }),
    });
  });
  expect(findings).toMatchObject([{ rule: 'moves', path }]);
});

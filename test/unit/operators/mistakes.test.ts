import { TerraformVariable } from 'cdktf';
import { Checks, inspect, SafeManifestSet } from 'cdktf-safe-k8s';
import { findingsOf, newStack, resourcesOf } from '../../support/stack';
import {
  alb,
  application,
  appProject,
  authorizationPolicy,
  certificate,
  clusterPolicy,
  collector,
  database,
  destinationRule,
  externalSecret,
  fluxRelease,
  ingress,
  istioGateway,
  knativeService,
  nginx,
  peerAuthentication,
  podReading,
  scaledObject,
  scheduledBackup,
  sealedSecret,
  secretStore,
  service,
  serviceEntry,
  virtualService,
} from './objects';

const parameters = (values, spec = {}) => database({ postgresql: { parameters: values }, ...spec });
const templated = (text) => externalSecret({ target: { template: { data: { login: text } } } });
const routed = (rule, spec = {}) =>
  virtualService({ http: [{ route: [{ destination: { host: 'shop' } }], ...rule }], ...spec });
const toSubset = (subset) => [
  routed({ route: [{ destination: { host: 'shop', subset } }] }),
  destinationRule({ subsets: [{ name: 'blue' }] }),
];
const https = (tls) =>
  istioGateway({ servers: [{ hosts: ['shop/*'], port: { name: 'https', number: 443, protocol: 'HTTPS' }, tls }] });
const policy = (rule, spec = {}) =>
  clusterPolicy({
    rules: [
      {
        name: 'a',
        match: { any: [{ resources: { kinds: ['Pod'] } }] },
        validate: { deny: {}, message: 'No.' },
        ...rule,
      },
    ],
    ...spec,
  });
const cron = (start) =>
  scaledObject({
    triggers: [{ type: 'cron', metadata: { start, end: '0 18 * * *', timezone: 'Etc/UTC', desiredReplicas: '2' } }],
  });
const sourced = (more) => application({ source: { repoURL: 'https://git.example/shop', path: '.', ...more } });
/** A row whose two objects differ in one value. */
const twins = (finding: string, [wrong, right]: unknown[], make): typeof MISTAKES => [
  [finding, make(wrong), make(right)],
];
const tls = { tls: [{ hosts: ['shop.example'], secretName: 'shop-tls' }] };
const issued = (more, spec: object = tls) =>
  ingress('traefik', { 'cert-manager.io/cluster-issuer': 'acme', ...more }, '/', spec);
const project = (namespace) => [application(), appProject({ destinations: [{ name: '*', namespace }] })];
const pipeline = (exporter) =>
  collector({
    config: {
      receivers: { otlp: {} },
      exporters: { debug: {} },
      service: { pipelines: { logs: { receivers: ['otlp'], exporters: [exporter] } } },
    },
  });
const scaled = (annotations) =>
  knativeService(
    {},
    {},
    Object.fromEntries(Object.entries(annotations).map(([key, value]) => [`autoscaling.knative.dev/${key}`, value])),
  );

/** The one finding of the first input, as its severity, rule and the end of its path. The second input has none. */
const MISTAKES: [finding: string, wrong: object, right: object][] = [
  [
    'error operator-refuses signatureAlgorithm',
    certificate({ signatureAlgorithm: 'ECDSAWithSHA256' }),
    certificate({ signatureAlgorithm: 'SHA256WithRSA' }),
  ],
  [
    'error operator-refuses usages[0]',
    certificate({ usages: ['serverAuth'] }),
    certificate({ usages: ['server auth'] }),
  ],
  ...twins('error operator-refuses ipRanges[0]', ['10.0.0.1', '10.0.0.0/8'], (range) =>
    certificate({ isCA: true, nameConstraints: { permitted: { ipRanges: [range] } } }),
  ),
  ...twins('error operator-refuses max_connections', [100, '100'], (max_connections) =>
    parameters({ max_connections }),
  ),
  ...twins('error operator-refuses serverCASecret', ['', 'ca'], (serverCASecret) =>
    database({ certificates: { serverTLSSecret: 'tls', serverCASecret } }),
  ),
  ...twins('error operator-refuses barmanObjectStore', [{}, { s3Credentials: { inheritFromIAMRole: true } }], (more) =>
    database({ backup: { barmanObjectStore: { destinationPath: 's3://shop', ...more } } }),
  ),
  ...twins('warning operator-fails regexp', ['*', '.*'], (regexp) =>
    externalSecret({ dataFrom: [{ find: { name: { regexp } } }] }),
  ),
  ...twins('warning operator-fails namespace', ['other', 'default'], (namespace) =>
    secretStore(
      { provider: { vault: { namespace: 'team', auth: { tokenSecretRef: { name: 'a', namespace } } } } },
      { namespace: 'default' },
    ),
  ),
  ...twins('error operator-refuses target', ['', '2'], (target) =>
    scaledObject({ advanced: { scalingModifiers: { formula: 'a', target } } }),
  ),
  ...twins('warning operator-fails metricType', ['Utilization', 'Value'], (metricType) =>
    scaledObject({ triggers: [{ type: 'kafka', metricType, metadata: {} }] }),
  ),
  ...twins('warning operator-fails query', ['http://prometheus', 'http://vmselect'], (serverAddress) =>
    scaledObject({
      triggers: [{ type: 'prometheus', metadata: { serverAddress, query: 'rate(up)', threshold: '1' } }],
    }),
  ),
  ...twins('error operator-refuses allowMethods[0]', ['*', 'GET'], (method) =>
    routed({ corsPolicy: { allowMethods: [method] } }),
  ),
  ...twins('error operator-refuses hosts[0]', ['shop', './shop.example'], (host) =>
    istioGateway({ servers: [{ hosts: [host], port: { name: 'http', number: 80, protocol: 'HTTP' } }] }),
  ),
  ...twins('error operator-refuses hosts[0]', ['*', '*.example'], (host) => serviceEntry({ hosts: [host] })),
  ...twins('error operator-refuses privateKey', ['', 'client'], (credentialName) =>
    destinationRule({ trafficPolicy: { tls: { mode: 'MUTUAL', credentialName, clientCertificate: '/a.pem' } } }),
  ),
  ...twins('error operator-refuses rules', ['DENY', 'ALLOW'], (action) => authorizationPolicy({ action })),
  ...twins('error operator-refuses matchLabels', [{}, { selector: { matchLabels: { a: 'b' } } }], (more) =>
    peerAuthentication({ portLevelMtls: { 80: { mode: 'DISABLE' } }, ...more }),
  ),
  ...twins('warning operator-ignores syncOptions[0]', ['True', 'true'], (value) =>
    application({ syncPolicy: { syncOptions: [`CreateNamespace=${value}`] } }),
  ),
  ...twins('warning operator-fails values', ['a: b: c', 'a: b'], (values) => sourced({ helm: { values } })),
  ...twins('warning operator-fails recurse', [true, false], (recurse) =>
    sourced({ helm: { releaseName: 'a' }, directory: { recurse } }),
  ),
  ...twins('warning operator-fails path', ['/apps', 'apps'], (path) => sourced({ path })),
  ...twins('error operator-refuses validate', [{}, { deny: {} }], (more) =>
    policy({ validate: { message: 'No.', ...more } }),
  ),
  ...twins('error operator-refuses kinds', [[], ['Pod']], (kinds) =>
    policy({ match: { all: [{ resources: { kinds, names: ['a'] } }] } }),
  ),
  ...twins('warning operator-fails operator', ['Contains', 'AnyIn'], (operator) =>
    policy({ preconditions: { all: [{ key: 'a', operator, value: ['a'] }] } }),
  ),
  ...twins('warning operator-fails ssl-redirect]', [{}, { 'certificate-arn': 'arn:a' }], (more) =>
    alb({ 'ssl-redirect': '443', ...more }),
  ),
  ...twins('warning operator-fails healthcheck-path]', ['up', '/up'], (path) => alb({ 'healthcheck-path': path })),
  ['error operator-refuses renewBefore', certificate({ renewBefore: '2160h' }), certificate({ renewBefore: '360h' })],
  [
    'warning operator-fails duration]',
    issued({ 'cert-manager.io/duration': '90d' }),
    issued({ 'cert-manager.io/duration': '2160h' }),
  ],
  ['warning operator-fails cluster-issuer]', issued({}, {}), issued({})],
  [
    'warning unknown-annotation clusterissuer]',
    ingress('traefik', { 'cert-manager.io/clusterissuer': 'a' }),
    ingress('traefik', { 'cert-manager.io/newer': 'a' }),
  ],
  [
    'warning unknown-annotation issuer]',
    ingress('traefik', { 'certmanager.io/issuer': 'a' }),
    ingress('traefik', { 'example.com/issuer': 'a' }),
  ],

  [
    'error operator-refuses env[0].name',
    knativeService({ env: [{ name: 'PORT', value: '80' }] }),
    knativeService({ env: [{ name: 'HOST', value: 'a' }] }),
  ],
  [
    'error operator-refuses ports[0].name',
    knativeService({ ports: [{ name: 'http', containerPort: 80 }] }),
    knativeService({ ports: [{ name: 'h2c', containerPort: 80 }] }),
  ],
  [
    'error operator-refuses limits.memory',
    knativeService({ resources: { limits: { memory: '1GB' } } }),
    knativeService({ resources: { limits: { memory: '1Gi' } } }),
  ],
  [
    'warning operator-setting nodeSelector',
    knativeService({}, { nodeSelector: { a: 'b' } }),
    knativeService({}, { nodeSelector: {} }),
  ],
  [
    'warning operator-setting timeoutSeconds',
    knativeService({}, { timeoutSeconds: 900 }),
    knativeService({}, { timeoutSeconds: 600 }),
  ],
  [
    'error operator-refuses minScale]',
    scaled({ minScale: '3', 'max-scale': '2' }),
    scaled({ minScale: '3', 'max-scale': '0' }),
  ],
  ['warning unknown-annotation minscale]', scaled({ minscale: '1' }), scaled({ 'min-scale': '1' })],

  [
    'warning operator-ignores proxy-read-timeout]',
    nginx({ 'proxy-read-timeout': '60s' }),
    ingress('traefik', { 'nginx.ingress.kubernetes.io/proxy-read-timeout': '60s' }),
  ],
  ['error operator-refuses limit-rps]', nginx({ 'limit-rps': '10r/s' }), nginx({ 'limit-rps': '10' })],
  [
    'error operator-fails auth-url]',
    nginx({ 'auth-url': 'login.example/check' }),
    nginx({ 'auth-url': 'https://$host/check?next=$uri' }),
  ],
  [
    'warning operator-fails auth-type]',
    nginx({ 'auth-type': 'basic' }),
    nginx({ 'auth-type': 'basic', 'auth-secret': 'users' }),
  ],
  [
    'warning operator-ignores canary-weight]',
    nginx({ 'canary-weight': '10' }),
    nginx({ canary: 'true', 'canary-weight': '10' }),
  ],
  [
    'warning operator-ignores cors-allow-origin]',
    nginx({ 'enable-cors': 'true', 'cors-allow-origin': 'https://a.example/' }),
    nginx({ 'enable-cors': 'true', 'cors-allow-origin': 'https://a.example, https://*.b.example' }),
  ],
  [
    'warning unknown-annotation ssl-redirect]',
    ingress('nginx', { 'ingress.kubernetes.io/ssl-redirect': 'false' }),
    ingress('nginx', { 'nginx.org/redirect-to-https': 'false' }, '/~a'),
  ],

  [
    'error operator-refuses storage.size',
    database({ storage: { size: '50GB' } }),
    database({ storage: { pvcTemplate: { resources: { requests: { storage: '50Gi' } } } } }),
  ],
  [
    'error operator-refuses parameters.archive_command',
    parameters({ archive_command: 'true' }),
    parameters({ archive_mode: 'on', shared_preload_libraries: '' }),
  ],
  [
    'error operator-refuses shared_buffers',
    parameters({ shared_buffers: '256Mi' }),
    parameters({ shared_buffers: '256MB' }),
  ],
  [
    'error operator-refuses shared_buffers',
    parameters({ shared_buffers: '2GB' }, { resources: { requests: { memory: '1Gi' } } }),
    parameters({ shared_buffers: '1GB' }, { resources: { requests: { memory: '1Gi' } } }),
  ],
  [
    'error operator-refuses maxSyncReplicas',
    database({ instances: 2, maxSyncReplicas: 2 }),
    database({ instances: 3, maxSyncReplicas: 2 }),
  ],
  [
    'error operator-refuses imageName',
    database({ imageName: 'registry.example:5000/postgresql:latest' }),
    database({ imageName: `postgresql:17.5@sha256:${'1'.repeat(64)}` }),
  ],
  [
    'error operator-refuses imageName',
    database({ imageName: `postgresql@sha256:${'1'.repeat(64)}` }),
    database({ imageName: 'registry.example:5000/postgresql:17' }),
  ],
  [
    'error operator-refuses recovery.source',
    database({ bootstrap: { recovery: { source: 'old' } } }),
    database({
      bootstrap: { recovery: { source: 'old' } },
      externalClusters: [{ name: 'old', plugin: { name: 'a' } }],
    }),
  ],
  [
    'warning operator-fails schedule',
    scheduledBackup({ schedule: '0 2 * * *' }),
    scheduledBackup({ schedule: '0 0 2 * * *' }),
  ],

  ['warning operator-fails data.login', templated('{{ .usr }}'), templated('{{ .user | upper }} {{ index . "a-b" }}')],
  [
    'warning operator-fails data.login',
    templated('{{ if .user }}'),
    templated('{{ with (fromJson .user) }}{{ .name }}{{ end }}'),
  ],
  [
    'error operator-refuses refreshInterval',
    externalSecret({ refreshInterval: '1d' }),
    externalSecret({ refreshInterval: '0' }),
  ],
  [
    'error operator-refuses deletionPolicy',
    externalSecret({ target: { creationPolicy: 'Merge', deletionPolicy: 'Delete' } }),
    externalSecret({ target: { deletionPolicy: 'Delete' } }),
  ],

  [
    'error operator-refuses minReplicaCount',
    scaledObject({ minReplicaCount: 5, maxReplicaCount: 2 }),
    scaledObject({ minReplicaCount: 2, idleReplicaCount: 0 }),
  ],
  [
    'error operator-refuses metadata.lag',
    scaledObject({ triggers: [{ type: 'kafka', metadata: { lag: 5 } }] }),
    scaledObject({ triggers: [{ type: 'newer', metadata: { lag: '5' } }] }),
  ],
  ['warning operator-fails type', scaledObject({ triggers: [{ type: 'promethues' }] }), scaledObject()],
  ['warning operator-fails metadata.start', cron('0 0 8 * * *'), cron('0 8 * * *')],

  [
    'error operator-refuses redirect',
    routed({ redirect: { uri: '/a' } }),
    routed({ route: undefined, redirect: { uri: '/a' } }),
  ],
  ['error operator-refuses hosts[0]', routed({}, { hosts: ['*'] }), routed({}, { hosts: ['*'], gateways: ['public'] })],
  [
    'error operator-refuses hosts[0]',
    routed({}, { hosts: ['shop.example:443'] }),
    routed({}, { hosts: ['*.shop.example', '192.0.2.1'] }),
  ],
  [
    'error operator-refuses retryOn',
    routed({ retries: { attempts: 2, retryOn: '5xx, reset' } }),
    routed({ retries: { attempts: 2, retryOn: '5xx,503' } }),
  ],
  [
    'error operator-refuses uri.regex',
    routed({ match: [{ uri: { regex: '^/(?!admin)' } }] }),
    routed({ match: [{ uri: { regex: '^/a.*' } }] }),
  ],
  ['error operator-refuses servers[0].tls', https({ mode: 'SIMPLE' }), https({ mode: 'PASSTHROUGH' })],
  ['warning operator-fails destination.subset', toSubset('green'), toSubset('blue')],
  [
    'error operator-refuses subsets[0].name',
    destinationRule({ subsets: [{ name: 'v1.2' }] }),
    destinationRule({ subsets: [{ name: 'V1' }] }),
  ],

  [
    'warning operator-fails destination.name',
    application({ destination: { name: 'a', server: 'https://a.example' } }),
    application(),
  ],
  [
    'warning operator-fails source.targetRevision',
    application({ source: { repoURL: 'a', chart: 'b' } }),
    application({ source: { repoURL: 'a', chart: 'b', targetRevision: '1' } }),
  ],
  ['warning operator-fails destination.namespace', project('team-*'), project('sh*')],

  ['error operator-refuses rules[0].mutate', policy({ mutate: { patchesJson6902: '[]' } }), policy({})],
  [
    'error operator-refuses validate.message',
    policy({ validate: { deny: {}, message: '{{ request.userInfo.username }}' } }),
    policy({ validate: { deny: {}, message: '{{ request.object.spec.serviceAccountName }}' } }),
  ],
  [
    'error operator-refuses exclude.clusterRoles',
    policy({ exclude: { clusterRoles: ['admin'] } }),
    policy({ exclude: { clusterRoles: ['admin'] } }, { background: false }),
  ],

  [
    'warning operator-fails listen-ports]',
    alb({ 'listen-ports': '[{"HTTP": "80"}]' }),
    alb({ 'listen-ports': '[{"HTTP": 80}]' }),
  ],
  [
    'warning operator-fails ssl-redirect]',
    alb({ 'listen-ports': '[{"HTTP": 80}]', 'ssl-redirect': '443' }),
    alb({ 'listen-ports': '[{"HTTPS": 443}]', 'ssl-redirect': '443' }),
  ],
  [
    'warning operator-setting service.name',
    [alb({}), service()],
    [alb({}), service({}, { annotations: { 'alb.ingress.kubernetes.io/target-type': 'ip' } })],
  ],

  ['warning operator-fails exporters[0]', pipeline('otlp'), pipeline('debug')],

  ['warning missing-key key', [database(), podReading('shop-app', 'url')], [database(), podReading('shop-app', 'uri')]],
  [
    'warning missing-key key',
    [certificate(), podReading('shop-tls', 'cert.pem')],
    [certificate(), podReading('shop-tls', 'tls.crt')],
  ],
  [
    'warning missing-key key',
    [templated('a'), podReading('shop', 'user')],
    [externalSecret({ dataFrom: [{ extract: { key: 'a' } }] }), podReading('shop', 'any')],
  ],
  [
    'warning missing-key key',
    [sealedSecret({ encryptedData: { a: 'b' } }), podReading('shop', 'b')],
    [sealedSecret({ encryptedData: { a: 'b' } }), podReading('shop', 'a')],
  ],
  [
    'warning missing-object cluster.name',
    [database(), scheduledBackup({ cluster: { name: 'shpo' } })],
    [database(), scheduledBackup()],
  ],

  [
    'error lost-null valuesObject.probe',
    application({ source: { repoURL: 'a', path: 'b', helm: { valuesObject: { probe: null } } } }),
    application({ source: { repoURL: 'a', path: 'b', helm: { values: 'probe: null' } } }),
  ],
];

const summary = (input) => findingsOf(input).map(({ severity, rule, path }) => `${severity} ${rule} ${path}`);

test.each(MISTAKES)('%s', (finding, wrong, right) => {
  const [severity, rule, end] = finding.split(' ');
  expect(summary(wrong)).toEqual([expect.stringMatching(`^${severity} ${rule} .*${end.replace(/\W/g, '\\$&')}$`)]);
  expect(summary(right)).toEqual([]);
});

/** Each way to put `token` in the place of one value below the top of an object. */
function* withToken(value, token) {
  for (const key of typeof value === 'object' && value !== null ? Object.keys(value) : []) {
    for (const inner of [token, ...withToken(value[key], token)]) {
      yield Array.isArray(value) ? value.with(Number(key), inner) : { ...value, [key]: inner };
    }
  }
}

test('a token in any place of a valid spec gives no finding of an operator', () => {
  const stack = newStack();
  const token = new TerraformVariable(stack, 'any', {}).value;
  const objects = MISTAKES.flatMap(([, , right]) => (Array.isArray(right) ? [] : right)) as ReturnType<
    typeof database
  >[];
  const sources = objects
    .flatMap((object) => [token, ...withToken(object.spec, token)].map((spec) => ({ ...object, spec })))
    .filter(({ kind, spec }) => kind !== 'Ingress' || typeof spec.ingressClassName === 'string')
    .map((object, index) => ({ ...object, metadata: { ...object.metadata, name: `n${index}` } }));
  new SafeManifestSet(stack, 'objects', { sources, namespace: 'default' });
  expect(sources.length).toBeGreaterThan(400);
  expect(inspect(stack).findings.filter(({ rule }) => rule.startsWith('operator-'))).toEqual([]);
});

test('a finding names the operator and gives the cure', () => {
  expect(findingsOf(certificate({ duration: '90d' }))).toMatchObject([
    {
      message: 'cert-manager refuses this. "90d" is not a duration, whose units are h, m, s and ms.',
      fix: 'write 2160h.',
    },
  ]);
});

test('what the CRD refuses is reported once', () => {
  const spec = {
    type: 'object',
    'x-kubernetes-preserve-unknown-fields': true,
    properties: { duration: { type: 'string', pattern: 'h$' } },
  };
  const versions = [
    { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } },
  ];
  const input = (stack) => {
    Checks.of(stack).addCrds({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'certificates.cert-manager.io' },
      spec: {
        group: 'cert-manager.io',
        scope: 'Namespaced',
        names: { kind: 'Certificate', plural: 'certificates' },
        versions,
      },
    });
    new SafeManifestSet(stack, 'set', {
      sources: [certificate({ duration: '90d', secretName: 'A' })],
      namespace: 'default',
      viaHelm: { name: 'a' },
    });
  };
  expect(summary(input).sort()).toEqual([
    'error invalid-format spec.duration',
    'error operator-refuses spec.secretName',
  ]);
});

test('a null item, which the provider leaves out, is not judged', () => {
  const input = knativeService({}, { containers: [{ image: 'shop:1' }, null] });
  expect(summary(input)).toEqual(['warning null-value spec.template.spec.containers[1]']);
});

test('an API version that was not read is left alone', () => {
  expect(summary({ ...certificate({ duration: '90d' }), apiVersion: 'cert-manager.io/v2' })).toEqual([]);
});

test("a kind's scope is known without its CRD", () => {
  const manifest = {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    kind: 'IngressClassParams',
    metadata: { name: 'a' },
    spec: {},
  };
  expect(JSON.stringify(resourcesOf(manifest).kubernetes_manifest)).not.toContain('"namespace"');
});

test('a null is an error with viaHelm too, whose upgrades leave it out', () => {
  const sources = [fluxRelease({ values: { probe: null } })];
  const input = (stack) => new SafeManifestSet(stack, 'set', { sources, namespace: 'default', viaHelm: { name: 'a' } });
  expect(summary(input)).toEqual(['error lost-null spec.values.probe']);
  const acknowledged = (stack) => Checks.of(input(stack)).acknowledge({ rule: 'lost-null', reason: 'From the start.' });
  expect(summary(acknowledged)).toEqual([]);
});

test("a token for a pipeline's receivers may hold the other end of a connector", () => {
  const input = (stack) => {
    const pipelines = {
      logs: { receivers: ['otlp'], exporters: ['count'] },
      metrics: { receivers: new TerraformVariable(stack, 'receivers', {}).listValue, exporters: ['debug'] },
    };
    const components = { receivers: { otlp: {} }, exporters: { debug: {} }, connectors: { count: {} } };
    const sources = [collector({ config: { ...components, service: { pipelines } } })];
    new SafeManifestSet(stack, 'set', { sources, namespace: 'default' });
  };
  expect(summary(input)).toEqual([]);
});

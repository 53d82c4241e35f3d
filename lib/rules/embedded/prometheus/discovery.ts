/** The ways in which Prometheus finds targets. */
import { anyFilled, demand, reportRepeats } from '../../builtin/dsl/relations';
import { type Check, forbid, oneOf } from '../../builtin/dsl/values';
import {
  choice,
  type ConfigSchema,
  exclusive,
  type Fields,
  FLAG,
  list,
  needs,
  notWithFile,
  NUMBER,
  refuse,
  sections,
  struct,
  TEXT,
  TEXT_MAP,
  TEXTS,
  textThat,
} from '../config-schema';
import { TLS, withClient, withLaxClient } from './http-client';
import { DURATION, HTTP_ADVICE, HTTP_URL, isHttpUrl, LABELS, URL } from './values';

const ROLE = choice('pod service endpoints endpointslice node ingress');

const checkSelectors: Check = (config) => {
  const role = config.get('role').text;
  const roles = config.get('selectors').items.map((selector) => selector.get('role'));
  reportRepeats(roles, 'role');
  if (role === undefined) return;
  const related = role.startsWith('endpoints') ? ['pod', 'service', 'node'] : role === 'pod' ? ['node'] : [];
  roles.forEach(oneOf(role, ...related));
};

const checkApiServer: Check = (config) => {
  const outside = ['api_server', 'kubeconfig_file'].find((key) => config.get(key).isFilled);
  if (outside) forbid(config.at('namespaces', 'own_namespace'), `with ${outside}`);
  if (!config.get('api_server').isAbsent) return;
  for (const key of ['basic_auth', 'authorization', 'oauth2', 'bearer_token', 'bearer_token_file', 'proxy_url']) {
    forbid(config.get(key), 'without api_server');
  }
  for (const entry of config.get('tls_config').entries) forbid(entry, 'without api_server');
};

const KUBERNETES = withClient(
  {
    role: ROLE,
    api_server: URL,
    kubeconfig_file: TEXT,
    namespaces: struct({ own_namespace: FLAG, names: TEXTS }),
    selectors: list(struct({ role: ROLE, 'label field': TEXT }, needs('role'))),
    attach_metadata: struct({ 'node namespace deployment job cronjob': FLAG }),
  },
  needs('role'),
  exclusive('api_server kubeconfig_file'),
  checkApiServer,
  checkSelectors,
);

const checkDnsType: Check = (config) => {
  const type = config.get('type');
  if (type.text === undefined || /^srv$/i.test(type.text)) return;
  if (/^(a|aaaa|mx|ns)$/i.test(type.text)) demand(config.get('port'), 'for each type but SRV');
  else oneOf('SRV', 'A', 'AAAA', 'MX', 'NS')(type);
};

const checkAzureLogin: Check = (config) => {
  const method = config.get('authentication_method');
  if (method.isAbsent || method.text === 'OAuth') needs('tenant_id client_id client_secret')(config);
};

const TARGET_FILE = textThat(
  'a JSON or YAML file',
  'end it in .json or .yaml, with * in its last part alone.',
  (file) => /^[^*]*(\*[^/]*)?\.(json|ya?ml|JSON|YA?ML)$/.test(file),
);

const SERVER_URL = textThat('a URL with a scheme and a host', HTTP_ADVICE, (url) =>
  isHttpUrl(url.replace(/^[a-z][a-z\d+.-]*:/i, 'http:')),
);

const REFRESHED: Fields = { refresh_interval: DURATION };
const POLLED: Fields = { ...REFRESHED, port: NUMBER };
const FILTERS = list(struct({ name: TEXT, values: TEXTS }));
const AWS: Fields = { ...POLLED, 'region endpoint access_key secret_key profile role_arn external_id': TEXT };
const AWS_CLUSTERS = withLaxClient({
  ...AWS,
  role: TEXT,
  clusters: TEXTS,
  filters: FILTERS,
  request_concurrency: NUMBER,
});
const DOCKER: Fields = { ...POLLED, host: URL, filters: FILTERS };
const ZOOKEEPER = struct(
  {
    servers: TEXTS,
    paths: list(textThat('an absolute path', 'start it with /.', (path) => path.startsWith('/'))),
    timeout: DURATION,
  },
  needs('servers paths'),
);

/** By the start of their keys, which end in `_sd_configs`. */
const MECHANISMS: Readonly<Record<string, ConfigSchema>> = {
  kubernetes: KUBERNETES,
  file: struct({ ...REFRESHED, files: list(TARGET_FILE) }, needs('files')),
  http: withLaxClient({ ...REFRESHED, url: HTTP_URL }, needs('url')),
  dns: struct({ ...POLLED, names: TEXTS, type: TEXT }, needs('names'), checkDnsType),
  'aws ecs elasticache msk rds': AWS_CLUSTERS,
  ec2: withLaxClient({ ...AWS, filters: list(struct({ name: TEXT, values: TEXTS }, needs('values'))) }),
  lightsail: withLaxClient(AWS),
  azure: withLaxClient(
    {
      ...POLLED,
      'environment subscription_id tenant_id client_id client_secret resource_group': TEXT,
      authentication_method: choice('OAuth ManagedIdentity SDK WorkloadIdentity'),
    },
    needs('subscription_id'),
    checkAzureLogin,
  ),
  consul: withLaxClient({
    ...REFRESHED,
    'server path_prefix token datacenter namespace partition tag_separator scheme username password': TEXT,
    'filter health_filter': TEXT,
    allow_stale: FLAG,
    'services tags': TEXTS,
    node_meta: TEXT_MAP,
  }),
  digitalocean: withLaxClient({ ...POLLED, role: TEXT }),
  docker: withLaxClient({ ...DOCKER, host_networking_host: TEXT, match_first_network: FLAG }, needs('host')),
  dockerswarm: withLaxClient({ ...DOCKER, role: choice('tasks services nodes') }, needs('host role')),
  eureka: withLaxClient({ ...REFRESHED, server: SERVER_URL }, needs('server')),
  gce: struct({ ...POLLED, 'project zone filter tag_separator': TEXT }, needs('project zone')),
  hetzner: withLaxClient({ ...POLLED, role: choice('robot hcloud'), label_selector: TEXT }, needs('role')),
  ionos: withLaxClient({ ...POLLED, datacenter_id: TEXT }, needs('datacenter_id')),
  kuma: withLaxClient(
    { 'refresh_interval fetch_timeout': DURATION, server: SERVER_URL, client_id: TEXT },
    needs('server'),
  ),
  linode: withLaxClient({ ...POLLED, 'tag_separator region': TEXT }),
  marathon: withLaxClient(
    { ...REFRESHED, servers: TEXTS, 'auth_token auth_token_file': TEXT },
    needs('servers'),
    exclusive('auth_token auth_token_file basic_auth authorization bearer_token bearer_token_file'),
  ),
  'nerve serverset': ZOOKEEPER,
  nomad: withLaxClient({ ...REFRESHED, allow_stale: FLAG, 'namespace region server tag_separator': TEXT }),
  oci: withLaxClient(
    {
      ...POLLED,
      'auth tenancy user fingerprint key_file key_passphrase key_passphrase_file region': TEXT,
      compartments: TEXTS,
    },
    needs('region'),
  ),
  openstack: struct(
    {
      ...POLLED,
      'identity_endpoint username userid password project_name project_id domain_name domain_id region': TEXT,
      'application_credential_name application_credential_id application_credential_secret': TEXT,
      role: choice('instance hypervisor loadbalancer'),
      availability: choice('public internal admin'),
      all_tenants: FLAG,
      tls_config: TLS,
    },
    needs('role region'),
  ),
  outscale: withLaxClient(
    { ...POLLED, 'endpoint region access_key secret_key secret_key_file': TEXT },
    needs('region access_key'),
    anyFilled('secret_key', 'secret_key_file'),
    notWithFile('secret_key'),
  ),
  ovhcloud: struct(
    {
      ...REFRESHED,
      'endpoint application_key application_secret consumer_key': TEXT,
      service: choice('vps dedicated_server'),
    },
    needs('application_key application_secret consumer_key service'),
  ),
  puppetdb: withLaxClient({ ...POLLED, url: HTTP_URL, query: TEXT, include_parameters: FLAG }, needs('url query')),
  scaleway: withLaxClient(
    {
      ...POLLED,
      'api_url zone secret_key_file name_filter': TEXT,
      'project_id secret_key': textThat('a UUID', 'copy it again.', (id) =>
        /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})?$/i.test(id),
      ),
      access_key: textThat('an access key', 'copy it again.', (key) => /^SCW[A-Z\d]{17}$/.test(key)),
      tags_filter: TEXTS,
      role: choice('instance baremetal'),
    },
    needs('role project_id access_key'),
    anyFilled('secret_key', 'secret_key_file'),
    notWithFile('secret_key'),
  ),
  stackit: withLaxClient({
    ...POLLED,
    'project region endpoint credentials_file_path': TEXT,
    'service_account_key service_account_key_path private_key private_key_path': TEXT,
  }),
  triton: struct(
    {
      ...POLLED,
      'account dns_suffix endpoint': TEXT,
      role: choice('container cn'),
      groups: TEXTS,
      version: NUMBER,
      tls_config: TLS,
    },
    needs('account dns_suffix endpoint'),
  ),
  uyuni: withLaxClient(
    { ...REFRESHED, 'server username password entitlement separator': TEXT },
    needs('server username password'),
  ),
  vultr: withLaxClient(POLLED),
};

export const DISCOVERY: Fields = {
  static_configs: sections(struct({ targets: TEXTS, labels: LABELS })),
  ...Object.fromEntries(
    Object.entries(MECHANISMS).map(([names, config]) => [names.replace(/\w+/g, '$&_sd_configs'), sections(config)]),
  ),
};

/** With relabelling a target may be any text, as for the blackbox exporter. */
export const checkStaticTargets: Check = (section) => {
  if (!section.get('relabel_configs').isEmpty) return;
  for (const target of section.get('static_configs').items.flatMap((group) => group.get('targets').items)) {
    if (target.isEmpty && section.has('job_name')) refuse(target, 'This target is empty.', 'write host:port.');
    if (!target.text?.includes('/')) continue;
    refuse(target, 'A target is a host and a port, not a URL.', 'write host:port, and set the scheme and path apart.');
  }
};

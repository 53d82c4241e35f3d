/** The settings for outgoing requests, which many sections of Prometheus and Alertmanager have. */
import { anyFilled, demand } from '../../builtin/dsl/relations';
import { all, type Check, forbid } from '../../builtin/dsl/values';
import {
  ANYTHING,
  choice,
  type ConfigSchema,
  exclusive,
  type Fields,
  FLAG,
  lenient,
  map,
  needs,
  notWithFile,
  struct,
  TEXT,
  TEXT_MAP,
  TEXTS,
  textThat,
} from '../config-schema';
import { URL } from './values';

const CERTIFICATE = ['cert', 'cert_file', 'cert_ref'];
const KEY = ['key', 'key_file', 'key_ref'];

const certificateWithKey: Check = (tls) => {
  const hasAny = (keys: string[]): boolean => keys.some((key) => tls.get(key).isFilled);
  if (hasAny(CERTIFICATE)) anyFilled(...KEY)(tls);
  if (hasAny(KEY)) anyFilled(...CERTIFICATE)(tls);
};

export const TLS = struct(
  {
    'ca ca_file ca_ref cert cert_file cert_ref key key_file key_ref server_name': TEXT,
    insecure_skip_verify: FLAG,
    'min_version max_version': choice('TLS10 TLS11 TLS12 TLS13'),
  },
  notWithFile('ca cert key'),
  lenient(certificateWithKey),
);

const PROXY: Fields = {
  proxy_url: URL,
  no_proxy: TEXT,
  proxy_from_environment: FLAG,
  proxy_connect_header: map(TEXTS),
};

const checkProxy: Check = (client) => {
  if (client.get('proxy_from_environment').isFilled) {
    for (const key of ['proxy_url', 'no_proxy']) forbid(client.get(key), 'with proxy_from_environment');
  } else if (client.get('no_proxy').isFilled) demand(client.get('proxy_url'), 'with no_proxy');
};

const OAUTH2 = struct(
  {
    'client_id client_secret client_secret_file client_secret_ref token_url grant_type signature_algorithm': TEXT,
    'client_certificate_key client_certificate_key_id client_certificate_key_file client_certificate_key_ref': TEXT,
    'iss audience': TEXT,
    claims: map(ANYTHING),
    scopes: TEXTS,
    endpoint_params: TEXT_MAP,
    tls_config: TLS,
    ...PROXY,
  },
  needs('client_id token_url'),
  notWithFile('client_secret'),
);

const CLIENT: Fields = {
  basic_auth: struct(
    { 'username username_file username_ref password password_file password_ref': TEXT },
    notWithFile('username password'),
  ),
  authorization: struct(
    {
      type: textThat('a type that this takes', 'use basic_auth.', (type) => type.trim().toLowerCase() !== 'basic'),
      'credentials credentials_file credentials_ref': TEXT,
    },
    notWithFile('credentials'),
  ),
  oauth2: OAUTH2,
  'bearer_token bearer_token_file': TEXT,
  tls_config: TLS,
  'follow_redirects enable_http2': FLAG,
  http_headers: map(struct({ 'values secrets files': TEXTS })),
  ...PROXY,
};

const checkClient = all(exclusive('basic_auth authorization oauth2 bearer_token bearer_token_file'), checkProxy);

/** A section with these fields, and those of an HTTP client. */
export function withClient(fields: Fields, ...checks: Check[]): ConfigSchema {
  return struct({ ...CLIENT, ...fields }, checkClient, ...checks);
}

/** The same, for a section whose client older versions do not validate. */
export function withLaxClient(fields: Fields, ...checks: Check[]): ConfigSchema {
  return struct({ ...CLIENT, ...fields }, lenient(checkClient), ...checks);
}

const keysInPairs: Check = (sigv4) => {
  if (sigv4.get('access_key').isFilled || sigv4.get('secret_key').isFilled) needs('access_key secret_key')(sigv4);
};

export const SIGV4 = struct(
  {
    'region access_key secret_key profile role_arn external_id service_name': TEXT,
    use_fips_sts_endpoint: FLAG,
  },
  keysInPairs,
);

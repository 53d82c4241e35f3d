/** prometheus.yml, with the keys of Prometheus 2 and 3. It refuses only what all of those versions refuse. */
import type { Field } from '../../../schema/field';
import { distinct, unique } from '../../builtin/dsl/relations';
import { type Check, fields, present } from '../../builtin/dsl/values';
import {
  ANYTHING,
  choice,
  type ConfigSchema,
  COUNT,
  exclusive,
  type Fields,
  FLAG,
  list,
  map,
  needs,
  NUMBER,
  refuse,
  sections,
  struct,
  TEXT,
  TEXTS,
  textThat,
} from '../config-schema';
import { checkStaticTargets, DISCOVERY } from './discovery';
import { SIGV4, TLS, withClient } from './http-client';
import { RELABEL_CONFIGS } from './relabel';
import { checkTimeout, DURATION, LABELS, parseDuration, SIZE, URL } from './values';

const DEFAULT_INTERVAL = 60;

/** What a job inherits from `global`. */
const SCRAPING: Fields = {
  'scrape_interval scrape_timeout': DURATION,
  scrape_protocols: list(TEXT, distinct),
  body_size_limit: SIZE,
  'sample_limit target_limit label_limit label_name_length_limit label_value_length_limit keep_dropped_targets': COUNT,
  'scrape_failure_log_file metric_name_validation_scheme metric_name_escaping_scheme': TEXT,
  'scrape_native_histograms convert_classic_histograms_to_nhcb always_scrape_classic_histograms': FLAG,
  extra_scrape_metrics: FLAG,
};

const GLOBAL = struct(
  { ...SCRAPING, 'evaluation_interval rule_query_offset': DURATION, query_log_file: TEXT, external_labels: LABELS },
  (global) => checkTimeout(global.get('scrape_timeout'), global.get('scrape_interval'), DEFAULT_INTERVAL),
);

/** Undefined where it is in another file, or unknown. */
function globalInterval(root: Field): number | undefined {
  if (root.schema !== PROMETHEUS_CONFIG && !root.has('global')) return undefined;
  const interval = root.at('global', 'scrape_interval');
  const seconds = interval.isAbsent ? 0 : parseDuration(interval.text);
  return seconds === 0 ? DEFAULT_INTERVAL : seconds;
}

const JOB = withClient(
  {
    ...SCRAPING,
    ...DISCOVERY,
    'job_name metrics_path scheme fallback_scrape_protocol': TEXT,
    'honor_labels honor_timestamps track_timestamps_staleness enable_compression scrape_classic_histograms': FLAG,
    params: map(TEXTS),
    native_histogram_bucket_limit: COUNT,
    native_histogram_min_bucket_factor: NUMBER,
    'relabel_configs metric_relabel_configs': RELABEL_CONFIGS,
  },
  needs('job_name'),
  checkStaticTargets,
  (job) => checkTimeout(job.get('scrape_timeout'), job.get('scrape_interval'), globalInterval(job.root)),
);

export const SCRAPE_CONFIGS = sections(JOB, unique('job_name'));

const ALERTMANAGER = withClient(
  {
    ...DISCOVERY,
    'scheme path_prefix': TEXT,
    timeout: DURATION,
    api_version: choice('v1 v2'),
    sigv4: SIGV4,
    'relabel_configs alert_relabel_configs': RELABEL_CONFIGS,
  },
  checkStaticTargets,
);

export const ALERTMANAGERS = sections(ALERTMANAGER);

const RESERVED_HEADER =
  /^(authorization|host|content-(encoding|length|type)|user-agent|connection|keep-alive|(proxy|www)-authenticate|proxy-authorization|accept-encoding|x-prometheus-remote-(write|read)-version|x-amz-(date|security-token|content-sha256))$/i;

const HEADERS = map(TEXT, ({ entries }) => {
  for (const header of entries.filter(({ name = '' }) => RESERVED_HEADER.test(name))) {
    refuse(header, 'Prometheus sets this header itself.', 'remove it. Credentials go in authorization or basic_auth.');
  }
});

function remotes(own: Fields, ...checks: Check[]): ConfigSchema {
  const shared = { url: URL, name: TEXT, remote_timeout: DURATION, headers: HEADERS };
  return sections(withClient({ ...shared, ...own }, fields({ url: present }), ...checks), unique('name'));
}

const REMOTE_WRITE = remotes(
  {
    write_relabel_configs: RELABEL_CONFIGS,
    'send_exemplars send_native_histograms round_robin_dns failed_request_logging': FLAG,
    protobuf_message: TEXT,
    queue_config: struct({
      'capacity max_shards min_shards max_samples_per_send': NUMBER,
      'batch_send_deadline min_backoff max_backoff sample_age_limit': DURATION,
      retry_on_http_429: FLAG,
    }),
    metadata_config: struct({ send: FLAG, send_interval: DURATION, max_samples_per_send: NUMBER }),
    sigv4: SIGV4,
    'azuread google_iam': map(ANYTHING),
  },
  exclusive('basic_auth authorization oauth2 sigv4 azuread google_iam'),
);

const FILES = list(
  textThat('a path that this takes', 'keep * to the last part of the path.', (path) => /^[^*]*(\*[^/]*)?$/.test(path)),
);

const STORAGE = struct({
  tsdb: struct({
    out_of_order_time_window: DURATION,
    stale_series_compaction_threshold: NUMBER,
    chunk_encoding: struct({ floats: TEXT }),
    retention: struct({ time: DURATION, size: SIZE, percentage: COUNT }),
  }),
  exemplars: struct({ max_exemplars: NUMBER }),
});

const TRACING = struct(
  {
    client_type: choice('http grpc'),
    'endpoint compression': TEXT,
    sampling_fraction: NUMBER,
    insecure: FLAG,
    tls_config: TLS,
    headers: HEADERS,
    timeout: DURATION,
  },
  needs('endpoint'),
);

const OTLP = struct({
  'promote_resource_attributes ignore_resource_attributes': TEXTS,
  translation_strategy: TEXT,
  'promote_all_resource_attributes keep_identifying_resource_attributes convert_histograms_to_nhcb': FLAG,
  'promote_scope_metadata label_name_underscore_sanitization label_name_preserve_multiple_underscores': FLAG,
});

export const PROMETHEUS_CONFIG = struct({
  global: GLOBAL,
  runtime: struct({ gogc: NUMBER }),
  alerting: struct({ alert_relabel_configs: RELABEL_CONFIGS, alertmanagers: ALERTMANAGERS }),
  'rule_files scrape_config_files': FILES,
  scrape_configs: SCRAPE_CONFIGS,
  storage: STORAGE,
  tracing: TRACING,
  remote_write: REMOTE_WRITE,
  remote_read: remotes({
    chunked_read_limit: COUNT,
    'read_recent filter_external_labels': FLAG,
    required_matchers: LABELS,
  }),
  otlp: OTLP,
});

/** The same keys, in a file that another may include, and so take its `global` from there. */
export const SCRAPE_CONFIG_FILE: ConfigSchema = { ...PROMETHEUS_CONFIG };

/** Read from CloudNativePG 1.30.0. */
import { DNS_1035_LABEL } from '../kubernetes/formats/names';
import { parseQuantity } from '../kubernetes/formats/quantity';
import type { Field } from '../schema/field';
import { demand, eachEntry, maxBytes } from '../rules/builtin/dsl/relations';
import {
  atLeastOneOf,
  atMostOneOf,
  type Check,
  each,
  exactlyOneOf,
  forbid,
  named,
  required,
  unlessEmpty,
} from '../rules/builtin/dsl/values';
import {
  atMostOneFilled,
  checkNamed,
  choice,
  fails,
  fieldsAt,
  implies,
  ordered,
  quantity,
  quoted,
  refuses,
  report,
  reserved,
  section,
  struct,
  suffixed,
  textThat,
  unique,
  words,
} from './dsl';
import type { MadeObject, Operator } from './operator';

const FIXED_PARAMETERS = words(`
  allow_system_table_mods archive_cleanup_command archive_command archive_mode bonjour bonjour_name cluster_name
  config_file data_directory data_sync_retry event_source external_pid_file hba_file hot_standby ident_file
  jit_provider listen_addresses log_destination log_directory log_file_mode log_filename log_rotation_age
  log_rotation_size log_truncate_on_rotation logging_collector port primary_conninfo primary_slot_name
  promote_trigger_file recovery_end_command recovery_min_apply_delay recovery_target recovery_target_action
  recovery_target_inclusive recovery_target_lsn recovery_target_name recovery_target_time recovery_target_timeline
  recovery_target_xid restart_after_crash restore_command shared_preload_libraries ssl ssl_ca_file ssl_cert_file
  ssl_crl_file ssl_dh_params_file ssl_ecdh_curve ssl_key_file ssl_passphrase_command ssl_prefer_server_ciphers
  stats_temp_directory synchronized_standby_slots synchronous_standby_names syslog_facility syslog_ident
  syslog_sequence_numbers syslog_split_messages temp_tablespaces unix_socket_directories unix_socket_group
  unix_socket_permissions`);

/** The operator writes these itself, so they are in any Cluster that was exported. */
const OWN_VALUES = words(`
  archive_mode=on archive_mode=off archive_mode=always log_destination=csvlog log_directory=/controller/log
  log_filename=postgres log_rotation_age=0 log_rotation_size=0 log_truncate_on_rotation=false logging_collector=on
  shared_preload_libraries=`);

const notFixed: Check = (parameter) => {
  const { name = '', value } = parameter;
  if (!FIXED_PARAMETERS.includes(name) || !parameter.isSet || OWN_VALUES.includes(`${name}=${String(value)}`)) return;
  const fix = name === 'shared_preload_libraries' ? `list them in spec.postgresql.${name}.` : 'remove it.';
  report(parameter, `The operator reserves the parameter ${name}.`, fix);
};

const MEMORY = /^(\d+) *(?:([kMGT]?)(B))?$/;

const parameters = section(
  {
    wal_level: choice('logical replica minimal'),
    'shared_buffers min_wal_size max_wal_size': unlessEmpty(
      textThat("a size in PostgreSQL's units", 'write one such as 256MB or 2GB.', /^[\d.]+ *([kKMGT]?B)?$/),
    ),
  },
  eachEntry(notFixed),
  quoted,
);

const amountIn = (field: Field): number | undefined => Number(parseQuantity(field.value)?.nanos) / 1e9 || undefined;

const resourcesSuffice: Check = (spec) => {
  const [requests, limits] = [spec.at('resources', 'requests'), spec.at('resources', 'limits')];
  for (const key of ['cpu', 'memory'])
    ordered(requests.get(key), [requests.get(key), limits.get(key)].map(amountIn), 'its limit');
  const buffers = spec.at('postgresql', 'parameters', 'shared_buffers');
  const [, count, unit = '', hasUnit] = MEMORY.exec(buffers.text ?? '') ?? [];
  const hasHugePages = fieldsAt(spec, 'resources.requests|limits').some(({ entries }) =>
    entries.some(({ name }) => name?.startsWith('hugepages-')),
  );
  if (!hasUnit || hasHugePages) return;
  const bytes = Number(count) * 1024 ** ['', 'k', 'M', 'G', 'T'].indexOf(unit);
  ordered(buffers, [bytes, amountIn(requests.get('memory'))], 'resources.requests.memory');
};

const instancesSuffice: Check = (spec) => {
  const [least, most] = [spec.get('minSyncReplicas'), spec.get('maxSyncReplicas')];
  const [instances, synchronous] = [spec.get('instances').numberOr(1), spec.at('postgresql', 'synchronous')];
  ordered(least, [least.number, most.numberOr(0)], 'maxSyncReplicas');
  ordered(most, [most.number, instances], 'instances', true);
  if (synchronous.isSet) forbid(most, 'beside postgresql.synchronous');
  if (['standbyNamesPre', 'standbyNamesPost'].every((key) => synchronous.get(key).isEmpty)) {
    ordered(synchronous.get('number'), [synchronous.get('number').number, instances], 'instances', true);
  }
  const strategy = spec.get('primaryUpdateStrategy');
  if (instances === 1 && strategy.text === 'supervised') forbid(strategy, 'to supervised with one instance');
};

const storage = struct({ size: unlessEmpty(quantity) }, (field) => {
  if (field.at('pvcTemplate', 'resources', 'requests', 'storage').isAbsent)
    demand(field.get('size'), 'unless pvcTemplate has a request');
});

const sourcesExist: Check = (spec) => {
  const sources = [...fieldsAt(spec, 'bootstrap.recovery|pg_basebackup.source'), ...fieldsAt(spec, 'replica.source')];
  for (const source of sources) checkNamed(source, spec.get('externalClusters'));
};

const backup = section({
  retentionPolicy: unlessEmpty(textThat('a retention policy', 'write one such as 30d, 4w or 6m.', /^[1-9]\d*[dwm]$/)),
  barmanObjectStore: section({}, exactlyOneOf('s3Credentials', 'azureCredentials', 'googleCredentials')),
});

const certificates = section(
  {},
  implies('serverTLSSecret', 'serverCASecret'),
  implies('replicationTLSSecret', 'clientCASecret'),
  atMostOneFilled('serverTLSSecret', 'serverAltDNSNames'),
);

const role = struct({ name: reserved(/^(postgres$|streaming_replica$|pg_|cnpg_)/) });
const TAGGED = /^[^@]+:\d[\w.-]*(@.*)?$/;

const CLUSTER = struct({
  metadata: struct({ name: unlessEmpty(named(DNS_1035_LABEL), maxBytes(50)) }),
  spec: struct(
    {
      imageName: unlessEmpty(textThat("an image tagged with PostgreSQL's version", 'use a tag such as 17.5.', TAGGED)),
      storage,
      walStorage: unlessEmpty(storage),
      postgresql: section({ parameters }),
      bootstrap: section({}, atMostOneOf('initdb', 'recovery', 'pg_basebackup')),
      externalClusters: [unique('name'), each(atLeastOneOf('connectionParameters', 'barmanObjectStore', 'plugin'))],
      backup,
      certificates,
      env: each(struct({ name: reserved(/^(PG|CNPG_|(POD_NAME|NAMESPACE|CLUSTER_NAME)$)/i, 'remove it.') })),
      managed: section({ roles: [unique('name'), each(role, atMostOneFilled('passwordSecret', 'disablePassword'))] }),
    },
    instancesSuffice,
    resourcesSuffice,
    sourcesExist,
  ),
});

const LOGIN_KEYS = words('username user password dbname host port pgpass uri jdbc-uri fqdn-uri fqdn-jdbc-uri');

function madeFor(cluster: Field): MadeObject[] {
  const [name, spec] = [cluster.at('metadata', 'name'), cluster.get('spec')];
  const logins = [
    ...(fieldsAt(spec, 'bootstrap.initdb|recovery|pg_basebackup.secret').length > 0 ? [] : ['-app']),
    ...(spec.get('enableSuperuserAccess').boolean === false || spec.has('superuserSecret') ? [] : ['-superuser']),
  ];
  return [
    ...logins.map((end) => ({ kind: 'Secret' as const, name: suffixed(name, end), keys: LOGIN_KEYS })),
    ...['-ca', '-server', '-replication'].map((end) => ({ kind: 'Secret' as const, name: suffixed(name, end) })),
    ...['-rw', '-ro', '-r'].map((end) => ({ kind: 'Service' as const, name: suffixed(name, end) })),
  ];
}

const startsWithSeconds: Check = (schedule) => {
  if (schedule.text === undefined || words(schedule.text).length !== 5) return;
  const message = 'The first field is seconds, so this runs far more often than in a CronJob.';
  report(schedule, message, `write "0 ${schedule.text}".`);
};

const otherNameThanCluster: Check = (pooler) => {
  const name = pooler.at('metadata', 'name');
  if (name.text && name.text === pooler.at('spec', 'cluster', 'name').text) {
    report(name, "A Pooler can't have the name of its Cluster.", 'choose another.');
  }
};

const OF_CLUSTER = { scope: 'Namespaced', references: [['spec.cluster.name', 'Cluster.postgresql.cnpg.io']] } as const;

export const operator: Operator = {
  name: 'CloudNativePG',
  apiVersions: ['v1'],
  kinds: {
    'Cluster.postgresql.cnpg.io': {
      scope: 'Namespaced',
      references: [
        ['spec.bootstrap.initdb|recovery.secret.name', 'Secret'],
        ['spec.superuserSecret.name', 'Secret'],
        ['spec.managed.roles[].passwordSecret.name', 'Secret'],
        ['spec.storage|walStorage.storageClass', 'StorageClass.storage.k8s.io'],
      ],
      makes: madeFor,
      check: refuses(CLUSTER),
    },
    'Pooler.postgresql.cnpg.io': {
      ...OF_CLUSTER,
      check: refuses(struct({ spec: section({ cluster: struct({ name: required }) }) }, otherNameThanCluster)),
    },
    'ScheduledBackup.postgresql.cnpg.io': {
      ...OF_CLUSTER,
      onlyConfigures: true,
      check: fails(struct({ spec: section({ schedule: startsWithSeconds }) })),
    },
    'Backup.postgresql.cnpg.io': { ...OF_CLUSTER, onlyConfigures: true },
    'Database.postgresql.cnpg.io': { ...OF_CLUSTER, onlyConfigures: true },
  },
};

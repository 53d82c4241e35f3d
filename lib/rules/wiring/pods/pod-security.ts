/** The Pod Security Standards, for the pods of a Namespace that enforces a level. */
import { formatPath } from '../../../core/path';
import { describeObject } from '../../../kubernetes/identity';
import { POD_SECURITY_SINCE as STANDARD, SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { allContainers } from '../../builtin/pod/pod-spec';
import { type CheckedObject, rootOf } from '../../checked-object';
import { fieldsAt } from '../fields-at';
import type { ObjectIndex } from '../object-index';
import { handlersOf, type PodSource } from '.';
import { podSecurity } from '../rules';

interface Control {
  /** The versions of the standards that have it. */
  readonly since?: number;
  readonly until?: number;
  readonly unless?: (spec: Field, version: number) => boolean;
  /** The fields that certainly break it. */
  readonly broken: (pod: PodSource, version: number) => Field[];
  readonly fix: string;
}

interface Fault {
  readonly field: Field;
  readonly fix: string;
}

const SECCOMP_PREFIX = 'seccomp.security.alpha.kubernetes.io/';
const CONTAINERS = 'containers|initContainers[]';

const ofContainers = (spec: Field, path: string): Field[] => fieldsAt(spec, `${CONTAINERS}.securityContext.${path}`);
const ofPodAndContainers = (spec: Field, path: string): Field[] => [
  ...fieldsAt(spec, `securityContext.${path}`),
  ...ofContainers(spec, path),
];

const isFilled = (field: Field): boolean => field.isFilled;
const isNot =
  (allowed: RegExp) =>
  ({ text }: Field): boolean =>
    text !== undefined && !allowed.test(text);

const appArmorAnnotations = ({ template }: PodSource): Field[] =>
  template
    .at('metadata', 'annotations')
    .entries.filter(({ name }) => name?.startsWith('container.apparmor.security.beta.kubernetes.io/'));

function seccompAnnotations({ template, spec }: PodSource): Field[] {
  const keys = allContainers(spec).map((each) => `container.${SECCOMP_PREFIX}${each.get('name').text}`);
  return [`${SECCOMP_PREFIX}pod`, ...keys].map((key) => template.at('metadata', 'annotations', key));
}

/** A setting of each container, whether or not it is written. */
const settingOfEach = (spec: Field, ...keys: string[]): Field[] =>
  allContainers(spec).map((container) => container.at('securityContext', ...keys));

/** Each container's setting, where neither it nor the pod has one. */
function unset(spec: Field, key: string): Field[] {
  return spec.at('securityContext', key).isAbsent ? settingOfEach(spec, key).filter((field) => field.isAbsent) : [];
}

const mayBeWindows = (spec: Field, version: number): boolean =>
  version >= STANDARD.windowsExempt && (spec.at('os', 'name').textOr('linux') ?? 'windows') === 'windows';
const mayHaveOwnUsers = (spec: Field, version: number): boolean =>
  version >= STANDARD.userNamespacesExempt && !spec.get('hostUsers').isAbsent && spec.get('hostUsers').boolean !== true;

const DEFAULT_CAPABILITY =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SETFCAP|SETGID|SETPCAP|SETUID|SYS_CHROOT)$/;
const CONFINED = /^(RuntimeDefault|Localhost)$/;

/** By the version from which they are allowed. */
const SAFE_SYSCTLS: readonly (readonly [number, RegExp])[] = [
  [
    0,
    /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_port_range|tcp_syncookies|ping_group_range|ip_unprivileged_port_start))$/,
  ],
  [STANDARD.reservedPortsSysctl, /^net\.ipv4\.ip_local_reserved_ports$/],
  [STANDARD.keepaliveSysctls, /^net\.ipv4\.tcp_(keepalive_(time|intvl|probes)|fin_timeout)$/],
  [STANDARD.tcpMemorySysctls, /^net\.ipv4\.tcp_[rw]mem$/],
  [STANDARD.tcpPacingSysctls, /^net\.ipv4\.tcp_(slow_start_after_idle|notsent_lowat)$/],
];

const unmaskedProc: Control = {
  broken: ({ spec }) =>
    ofContainers(spec, 'procMount')
      // Before that version the server drops the field.
      .filter(({ context }) => context.target.kubernetes >= SINCE.ProcMountType)
      .filter(isNot(/^Default$/)),
  fix: 'remove it',
};

const BASELINE: readonly Control[] = [
  {
    broken: ({ spec }) =>
      [
        ...fieldsAt(spec, 'hostNetwork|hostPID|hostIPC'),
        ...fieldsAt(spec, `${CONTAINERS}.ports[].hostPort`),
        ...ofContainers(spec, 'privileged'),
        ...ofPodAndContainers(spec, 'windowsOptions.hostProcess'),
        ...ofPodAndContainers(spec, 'seLinuxOptions.user|role'),
      ].filter(isFilled),
    fix: 'remove it',
  },
  {
    broken: ({ spec }) => fieldsAt(spec, 'volumes[].hostPath').filter((f) => f.isSet),
    fix: 'use another kind of volume',
  },
  {
    broken: ({ spec }) => ofContainers(spec, 'capabilities.add[]').filter(isNot(DEFAULT_CAPABILITY)),
    fix: 'remove it',
  },
  {
    since: STANDARD.probeHosts,
    broken: ({ spec }) =>
      allContainers(spec)
        .flatMap(handlersOf)
        .flatMap((handler) => fieldsAt(handler, 'httpGet|tcpSocket.host').filter(isFilled)),
    fix: 'remove it',
  },
  { ...unmaskedProc, unless: mayHaveOwnUsers },
  {
    broken: ({ spec }) => ofPodAndContainers(spec, 'appArmorProfile.type').filter(isNot(CONFINED)),
    fix: 'use RuntimeDefault or Localhost',
  },
  {
    broken: (pod) => appArmorAnnotations(pod).filter(isNot(/^($|runtime\/default$|localhost\/)/)),
    fix: 'use runtime/default',
  },
  {
    until: STANDARD.containerEngineType - 1,
    broken: ({ spec }) =>
      ofPodAndContainers(spec, 'seLinuxOptions.type').filter(isNot(/^(container(_init|_kvm)?_t)?$/)),
    fix: 'use container_t',
  },
  {
    since: STANDARD.containerEngineType,
    broken: ({ spec }) =>
      ofPodAndContainers(spec, 'seLinuxOptions.type').filter(isNot(/^(container(_init|_kvm|_engine)?_t)?$/)),
    fix: 'use container_t',
  },
  {
    until: STANDARD.seccompField - 1,
    broken: (pod) => seccompAnnotations(pod).filter(isNot(/^((runtime|docker)\/default$|localhost\/)/)),
    fix: 'use runtime/default',
  },
  {
    since: STANDARD.seccompField,
    broken: ({ spec }) => ofPodAndContainers(spec, 'seccompProfile.type').filter(isNot(CONFINED)),
    fix: 'use RuntimeDefault or Localhost',
  },
  {
    broken: ({ spec }, version) =>
      fieldsAt(spec, 'securityContext.sysctls[].name').filter((name) =>
        SAFE_SYSCTLS.every(([since, safe]) => name.text !== undefined && (version < since || !safe.test(name.text))),
      ),
    fix: 'remove it',
  },
];

const PLAIN_VOLUME =
  /^(name|configMap|csi|downwardAPI|emptyDir|ephemeral|image|persistentVolumeClaim|projected|secret)$/;

const RESTRICTED: readonly Control[] = [
  ...BASELINE,
  { ...unmaskedProc, since: STANDARD.userNamespacesExempt },
  {
    broken: ({ spec }) =>
      fieldsAt(spec, 'volumes[]').flatMap(({ entries }) =>
        entries.filter(({ name = 'name', isSet }) => isSet && !PLAIN_VOLUME.test(name)),
      ),
    fix: 'use a persistentVolumeClaim',
  },
  {
    since: STANDARD.privilegeEscalation,
    unless: mayBeWindows,
    broken: ({ spec }) =>
      settingOfEach(spec, 'allowPrivilegeEscalation').filter((flag) => flag.isAbsent || flag.boolean),
    fix: 'set it to false',
  },
  {
    unless: mayHaveOwnUsers,
    broken: ({ spec }) => [
      ...ofPodAndContainers(spec, 'runAsNonRoot').filter((flag) => flag.boolean === false),
      ...unset(spec, 'runAsNonRoot'),
    ],
    fix: 'set it to true',
  },
  {
    since: STANDARD.nonRootUser,
    unless: mayHaveOwnUsers,
    broken: ({ spec }) => ofPodAndContainers(spec, 'runAsUser').filter((user) => user.number === 0),
    fix: 'use another user than 0',
  },
  {
    since: STANDARD.seccompField,
    unless: mayBeWindows,
    broken: ({ spec }) => unset(spec, 'seccompProfile'),
    fix: 'set it to { type: RuntimeDefault }',
  },
  {
    since: STANDARD.dropCapabilities,
    unless: mayBeWindows,
    broken: ({ spec }) =>
      settingOfEach(spec, 'capabilities', 'drop').filter((list) => !list.isUnknown && list.items.every(isNot(/^ALL$/))),
    fix: 'set it to [ALL]',
  },
  {
    since: STANDARD.dropCapabilities,
    unless: mayBeWindows,
    broken: ({ spec }) => ofContainers(spec, 'capabilities.add[]').filter(isNot(/^NET_BIND_SERVICE$/)),
    fix: 'remove it',
  },
];

const LEVELS = new Map([
  ['baseline', BASELINE],
  ['restricted', RESTRICTED],
]);

const ENFORCE = 'pod-security.kubernetes.io/enforce';

/** Often no value of the user's is behind what a chart's pod lacks, but the Namespace's label is theirs. */
function reportChart(label: Field, refuses: string, workload: CheckedObject, faults: readonly Fault[]): void {
  const { identity, construct, conditional, rendered } = workload;
  if (faults.length === 0 || rendered?.hooks.some((event) => event.startsWith('test'))) return;
  const message = `${refuses} the pods of ${describeObject(identity)}, from the chart of ${construct} (${rendered?.file}).`;
  const changes = faults.map(({ field, fix }) => `${formatPath(field.path)}: ${fix}`).join('; ');
  const fix = `lower the level, or change these through the chart's values. ${changes}.`;
  label.report(podSecurity, message, fix, conditional ? { severity: 'warning' } : {});
}

export function checkPodSecurity(index: ObjectIndex): void {
  for (const pod of index.ofKind('Namespace').length > 0 ? index.pods() : []) {
    const { identity, context } = pod.subject;
    const namespace = index.find({ kind: 'Namespace', name: identity.namespace });
    if (namespace === undefined || identity.kind === 'PodTemplate') continue;
    const labels = rootOf(namespace).at('metadata', 'labels');
    const [level = '', pinned] = [labels.get(ENFORCE).text, labels.get(`${ENFORCE}-version`).textOr('latest')];
    if (pinned === undefined) continue;
    const version = Math.min(Number(/^v1\.(\d+)$/.exec(pinned)?.[1] ?? Infinity), context.target.kubernetes);

    const faults = (LEVELS.get(level) ?? []).flatMap(({ since = 0, until = Infinity, unless, broken, fix }) => {
      const applies = version >= since && version <= until && !unless?.(pod.spec, version);
      return applies ? broken(pod, version).map((field) => ({ field, fix })) : [];
    });
    const refuses = `${describeObject(namespace.identity)} enforces the Pod Security level ${level}, which refuses`;
    if (pod.subject.rendered && !namespace.rendered) {
      reportChart(labels.get(ENFORCE), refuses, pod.subject, faults);
      continue;
    }
    for (const { field, fix } of faults) {
      const message = `${refuses} a pod ${field.isAbsent ? 'without' : 'with'} this.`;
      field.report(podSecurity, message, `${fix}, or lower the Namespace's ${ENFORCE} label.`);
    }
  }
}

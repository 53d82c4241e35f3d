/** Security contexts, and the namespaces that a pod shares with its host. */
import type { TextForm } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { demandSet, distinctBy, findItem, forbidSet, maxBytes, requiredName, whenSet } from '../dsl/relations';
import { type Check, each, fields, forbid, form, oneOf, range, required, type TypeChecks } from '../dsl/values';
import { conflictingFields } from '../rules';
import { kept, needsGate } from './gates';
import { RELATIVE_PATH } from './paths';
import { allContainers } from './pod-spec';

const SYSCTL_NAME: TextForm = {
  name: 'the name of a sysctl',
  advice: 'use up to 253 lower-case letters, digits, "-" and "_" in parts joined by "." or "/".',
  test: (text) => text.length <= 253 && text.split(/[./]/).every((part) => /^[a-z\d]([-_a-z\d]*[a-z\d])?$/.test(part)),
};

const APP_ARMOR_PROFILE: TextForm = {
  name: 'the name of an AppArmor profile',
  advice: 'name a profile that is loaded on the node, with no white space around it.',
  test: (text) => text !== '' && text === text.trim(),
};

const NETWORK_SYSCTL = /^net[./]/;
const IPC_SYSCTL = /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/;

const userOrGroupId = range(0, 2 ** 31 - 1);

function profile(...localhostProfile: Check[]): Check {
  return fields({ type: required, localhostProfile }, (field) => {
    const [type, name] = [field.get('type').text, field.get('localhostProfile')];
    if (type === undefined) return;
    if (type !== 'Localhost') forbidSet(name, 'unless the type is Localhost');
    else demandSet(name, 'when the type is Localhost');
  });
}

function checkEscalation(context: Field): void {
  const escalation = context.get('allowPrivilegeEscalation');
  if (escalation.boolean !== false) return;
  if (context.get('privileged').boolean) forbidSet(escalation, 'to false on a privileged container');
  if (findItem(context.at('capabilities', 'add'), 'CAP_SYS_ADMIN'))
    forbidSet(escalation, 'to false with CAP_SYS_ADMIN');
}

function checkSysctls(spec: Field): void {
  for (const sysctl of spec.at('securityContext', 'sysctls').items) {
    const name = sysctl.get('name');
    const shared = NETWORK_SYSCTL.test(name.text ?? '') ? 'hostNetwork' : IPC_SYSCTL.test(name.text ?? '') && 'hostIPC';
    if (!shared || !spec.get(shared).boolean) continue;
    name.report(conflictingFields, `With ${shared}, this sysctl would change the host.`, `remove it or ${shared}.`);
  }
}

function checkUserNamespace(spec: Field): void {
  const hostUsers = kept(spec.get('hostUsers'));
  if (hostUsers === undefined || hostUsers.isUnknown) return;
  const when = 'when hostUsers is false';
  const isOwn = hostUsers.boolean === false;
  if (isOwn) for (const key of ['hostNetwork', 'hostPID', 'hostIPC']) forbid(spec.get(key), when);
  for (const container of allContainers(spec)) {
    const procMount = container.at('securityContext', 'procMount');
    if (!isOwn && procMount.text === 'Unmasked') forbid(procMount, 'to Unmasked unless hostUsers is false');
    if (isOwn && spec.context.target.kubernetes >= SINCE.noDevicesInUserNamespace)
      forbid(container.get('volumeDevices'), when);
  }
}

export function checkHostNamespaces(spec: Field): void {
  if (spec.get('hostPID').boolean) forbid(spec.get('shareProcessNamespace'), 'to true beside hostPID');
  if (spec.has('securityContext')) checkSysctls(spec);
  checkUserNamespace(spec);
}

const seLinuxChangePolicy = oneOf('Recursive', 'MountOption');

export const SECURITY_CHECKS: TypeChecks = {
  'core.v1.SecurityContext': fields({ runAsUser: userOrGroupId, runAsGroup: userOrGroupId }, checkEscalation),
  'core.v1.PodSecurityContext': fields({
    runAsUser: userOrGroupId,
    runAsGroup: userOrGroupId,
    fsGroup: userOrGroupId,
    supplementalGroups: each(userOrGroupId),
    sysctls: distinctBy('name'),
    seLinuxChangePolicy: whenSet((policy) => {
      if (!kept(policy)) return;
      if (policy.text === 'MountOption') needsGate('SELinuxMount', policy);
      seLinuxChangePolicy(policy);
    }),
  }),
  'core.v1.Sysctl': fields({ name: requiredName(SYSCTL_NAME) }),
  'core.v1.SeccompProfile': profile(form(RELATIVE_PATH)),
  'core.v1.AppArmorProfile': profile(form(APP_ARMOR_PROFILE), maxBytes(4095)),
};

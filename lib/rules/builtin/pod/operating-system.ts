/** What only Linux or only Windows can do. */
import { DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { demand, forbidSet, maxBytes, requiredOneOf, whenSet } from '../dsl/relations';
import { fields, forbid, form, named, required, type TypeChecks } from '../dsl/values';
import { conflictingFields } from '../rules';
import { kept } from './gates';
import { allContainers } from './pod-spec';

const NETBIOS_DOMAIN = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/u;
const DNS_DOMAIN_PART = /^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/i;

function isWindowsDomain(domain: string): boolean {
  if (NETBIOS_DOMAIN.test(domain)) return true;
  return domain.length < 256 && domain.split('.').every((part) => DNS_DOMAIN_PART.test(part));
}

const WINDOWS_USER: TextForm = {
  name: 'a Windows user name',
  advice: 'write USER or DOMAIN\\USER, with a user of up to 104 bytes and none of "/:;|=,+*?<>@[].',
  test: (text) => {
    const [user = '', domain, ...more] = text.split('\\').reverse();
    // eslint-disable-next-line no-control-regex
    if (more.length > 0 || /[\0-\x1f\x7f]/.test(text)) return false;
    const isUser = /[^. ]/.test(user) && Buffer.byteLength(user) <= 104 && !/["/:;|=,+*?<>@[\]]/.test(user);
    return isUser && (domain === undefined || isWindowsDomain(domain));
  },
};

const LINUX_ONLY = ['appArmorProfile', 'seLinuxOptions', 'seccompProfile', 'runAsUser', 'runAsGroup'];
const LINUX_ONLY_IN_SPEC = ['hostUsers', 'shareProcessNamespace', 'resources'];
const LINUX_ONLY_IN_POD = [
  ...LINUX_ONLY,
  ...['fsGroup', 'fsGroupChangePolicy', 'supplementalGroups', 'supplementalGroupsPolicy', 'seLinuxChangePolicy'],
];
const LINUX_ONLY_IN_CONTAINER = [
  ...LINUX_ONLY,
  ...['capabilities', 'readOnlyRootFilesystem', 'privileged', 'allowPrivilegeEscalation', 'procMount'],
];

function checkWindowsPod(spec: Field): void {
  const when = 'in a Windows pod';
  const forbidAll = (holder: Field, keys: readonly string[]): void => {
    // Where its feature gate is off, procMount is reset and not dropped.
    for (const key of keys) if (key === 'procMount' || kept(holder.get(key))) forbidSet(holder.get(key), when);
  };
  forbidAll(spec, LINUX_ONLY_IN_SPEC);
  forbidAll(spec.get('securityContext'), LINUX_ONLY_IN_POD);
  for (const container of allContainers(spec)) forbidAll(container.get('securityContext'), LINUX_ONLY_IN_CONTAINER);
  for (const field of [spec.get('hostPID'), spec.get('hostIPC'), spec.at('securityContext', 'sysctls')]) {
    forbid(field, when);
  }
}

const windowsOptionsOf = (holder: Field): Field => holder.at('securityContext', 'windowsOptions');

/** Either all containers are processes of the host, on its network, or none is. */
function checkHostProcess(spec: Field): void {
  const ofPod = windowsOptionsOf(spec).get('hostProcess');
  const ofContainers = allContainers(spec).map((container) => windowsOptionsOf(container).get('hostProcess'));
  if (!ofPod.boolean && !ofContainers.some((flag) => flag.boolean)) return;
  demand(spec.get('hostNetwork'), 'to true in a pod with hostProcess containers');
  for (const flag of [ofPod, ...ofContainers]) {
    const isUnset = flag !== ofPod && flag.isAbsent && ofPod.isAbsent;
    if (flag.boolean !== false && !isUnset) continue;
    const fix = 'set hostProcess to true for the whole pod, and nowhere to false.';
    flag.report(conflictingFields, 'Either all containers of a pod are host processes, or none is.', fix);
  }
}

export function checkOperatingSystem(spec: Field): void {
  const name = spec.has('os') ? spec.at('os', 'name').text : undefined;
  if (name === 'windows') checkWindowsPod(spec);
  if (name === 'linux') {
    for (const holder of [spec, ...allContainers(spec)]) forbidSet(windowsOptionsOf(holder), 'in a Linux pod');
  }
  if (spec.has('securityContext') || allContainers(spec).some((container) => container.has('securityContext')))
    checkHostProcess(spec);
}

export const OPERATING_SYSTEM_CHECKS: TypeChecks = {
  'core.v1.PodOS': fields({ name: requiredOneOf('linux', 'windows') }),
  'core.v1.WindowsSecurityContextOptions': fields({
    gmsaCredentialSpecName: named(DNS_SUBDOMAIN),
    gmsaCredentialSpec: whenSet(required, maxBytes(64 * 1024)),
    runAsUserName: form(WINDOWS_USER),
  }),
};

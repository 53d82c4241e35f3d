/** The cluster IPs and IP families of a Service. Which ranges and families a cluster has, synth can't know. */
import { IP_ADDRESS } from '../../../kubernetes/formats/ip';
import type { TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { demand, distinct, forbidSet, requiredForm } from '../dsl/relations';
import { all, forbid, form, unlessEmpty } from '../dsl/values';
import { ipAddress, unambiguous } from '../ip-fields';
import { conflictingFields } from '../rules';
import { familyOf, onePerFamily } from './addresses';

const CLUSTER_IP: TextForm = {
  name: 'an IP address or None',
  advice: 'write an address such as 10.96.0.10, or None for a headless Service, or leave it out.',
  test: (text) => text === 'None' || IP_ADDRESS.test(text),
};

function checkClusterIps(spec: Field): void {
  const [clusterIp, clusterIps] = [spec.get('clusterIP'), spec.get('clusterIPs')];
  unlessEmpty(all(form(CLUSTER_IP), unambiguous))(clusterIp);
  const [first, ...others] = clusterIps.items;
  if (first !== undefined) {
    demand(clusterIp, 'to the first of clusterIPs');
    requiredForm(CLUSTER_IP)(first);
    if (first.text && clusterIp.text && first.text !== clusterIp.text) {
      first.report(conflictingFields, 'The first of clusterIPs differs from clusterIP.', 'make them the same.');
    }
  }
  for (const other of others) {
    if (first?.text === 'None') forbid(other, 'beside None');
    ipAddress(other);
  }
  onePerFamily(clusterIps);

  const families = spec.get('ipFamilies').items;
  [clusterIp, ...others].forEach((address, index) => {
    const [actual, wanted] = [familyOf(address), families[index]?.text];
    if (actual === undefined || wanted === undefined || actual === wanted) return;
    const message = `This is an ${actual} address, and ipFamilies[${index}] is ${wanted}.`;
    address.report(conflictingFields, message, 'list both in the same order.');
  });
}

function checkFamilyPolicy(spec: Field): void {
  const policy = spec.get('ipFamilyPolicy');
  if (spec.get('ipFamilies').items.length < 2 && spec.get('clusterIPs').items.length < 2) return;
  const [clusterIp, selector] = [spec.get('clusterIP'), spec.get('selector')];
  const mayDefaultToDual = (clusterIp.isUnknown || clusterIp.text === 'None') && !selector.isFilled;
  if (policy.text === 'SingleStack' || (policy.isAbsent && !mayDefaultToDual)) {
    const fix = 'set it to PreferDualStack or RequireDualStack.';
    policy.report(conflictingFields, 'The Service has two IP families, and its policy allows one.', fix);
  }
}

export function checkServiceAddresses(spec: Field, type: string | undefined): void {
  if (type === 'ExternalName') {
    const when = 'when the type is ExternalName';
    for (const key of ['clusterIP', 'clusterIPs', 'ipFamilies']) forbid(spec.get(key), when);
    return forbidSet(spec.get('ipFamilyPolicy'), when);
  }
  if ((type === 'NodePort' || type === 'LoadBalancer') && spec.get('clusterIP').text === 'None') {
    const fix = 'remove clusterIP, or use the type ClusterIP.';
    spec.get('clusterIP').report(conflictingFields, `A ${type} Service cannot be headless.`, fix);
  }
  distinct(spec.get('ipFamilies'));
  checkClusterIps(spec);
  checkFamilyPolicy(spec);
}

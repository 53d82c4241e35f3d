import { SINCE } from '../versions';
import { formatIp, parseIp } from './ip';
import { DATA_KEY, DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, PATH_SEGMENT, type TextForm } from './names';

const CRON_JOB_NAME: TextForm = {
  name: 'a DNS subdomain of up to 52 characters, which leaves room for the suffix of each Job',
  advice: DNS_SUBDOMAIN.advice.replace('253', '52'),
  test: (text) => text.length <= 52 && DNS_SUBDOMAIN.test(text),
};

const CANONICAL_IP: TextForm = {
  name: 'an IP address in its canonical spelling',
  advice: 'write it in lower case and without leading zeros, as in 10.0.0.1 or 2001:db8::1.',
  test: (text) => {
    const ip = parseIp(text);
    return ip !== undefined && formatIp(ip) === text;
  },
};

/** By group and kind, for the built-in kinds whose names are not DNS subdomains. */
const NAME_FORMS: Readonly<Record<string, TextForm>> = {
  'apiregistration.APIService': PATH_SEGMENT,
  'apiserverinternal.StorageVersion': PATH_SEGMENT,
  'apps.StatefulSet': DNS_LABEL,
  'batch.CronJob': CRON_JOB_NAME,
  'certificates.CertificateSigningRequest': PATH_SEGMENT,
  'certificates.ClusterTrustBundle': PATH_SEGMENT,
  'coordination.LeaseCandidate': DATA_KEY,
  'core.Event': PATH_SEGMENT,
  'core.Namespace': DNS_LABEL,
  'networking.IPAddress': CANONICAL_IP,
  'policy.PodDisruptionBudget': PATH_SEGMENT,
  'rbac.ClusterRole': PATH_SEGMENT,
  'rbac.ClusterRoleBinding': PATH_SEGMENT,
  'rbac.Role': PATH_SEGMENT,
  'rbac.RoleBinding': PATH_SEGMENT,
};

const OLD_SERVICE_NAME: TextForm = {
  ...DNS_1035_LABEL,
  advice: `${DNS_1035_LABEL.advice} From Kubernetes 1.${SINCE.RelaxedServiceNameValidation} it may start with a digit.`,
};

export function serviceNameForm(minor: number): TextForm {
  return minor >= SINCE.RelaxedServiceNameValidation ? DNS_LABEL : OLD_SERVICE_NAME;
}

export function builtinNameForm(groupAndKind: string, minor: number): TextForm {
  return groupAndKind === 'core.Service' ? serviceNameForm(minor) : (NAME_FORMS[groupAndKind] ?? DNS_SUBDOMAIN);
}

/** OpenShift's own kinds come from servers that allow names such as `system:deployers`. */
export function customNameForm(group: string): TextForm {
  return group.endsWith('.openshift.io') ? PATH_SEGMENT : DNS_SUBDOMAIN;
}

/** The form of a `generateName`: the server puts a letter in place of a final "-" and the character before it. */
export function asPrefix(nameForm: TextForm): TextForm {
  if (nameForm === PATH_SEGMENT) return { ...nameForm, test: (text) => nameForm.test(`${text}a`) };
  const { test } = nameForm === CRON_JOB_NAME ? DNS_SUBDOMAIN : nameForm;
  return { ...nameForm, test: (text) => test(text.replace(/.-$/s, 'a')) };
}

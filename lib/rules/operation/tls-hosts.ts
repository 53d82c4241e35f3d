import { once } from '../../core/once';
import { didYouMean } from '../../core/suggest';
import type { Field } from '../../schema/field';
import { rootOf } from '../checked-object';
import { fieldsAt } from '../wiring/fields-at';
import type { ObjectIndex } from '../wiring/object-index';
import { unusedTlsHost } from './rules';

const hostsOf = (ingress: Field): Field[] => fieldsAt(ingress, 'spec.rules[]').map((rule) => rule.get('host'));
const wildcardFor = (host: string): string => host.replace(/^[^.]+/, '*');

/** Controllers merge Ingresses, so one may hold the certificate for the rules of another. */
export function checkTlsHosts(index: ObjectIndex): void {
  const ingresses = index.ofKind('Ingress.networking.k8s.io').map(rootOf);
  const routed = once(() => new Set(ingresses.flatMap(hostsOf).flatMap(({ text }) => text ?? [])));
  const covered = once(() => new Set([...routed()].flatMap((host) => [host, wildcardFor(host)])));
  for (const ingress of ingresses) {
    const own = hostsOf(ingress).map(({ text }) => text ?? '');
    if (own.length === 0 || own.includes('') || !ingress.at('spec', 'defaultBackend').isAbsent) continue;
    const hosts = fieldsAt(ingress, 'spec.tls[].hosts[]');
    for (const host of hosts) {
      const { text } = host;
      if (!text || covered().has(text) || routed().has(wildcardFor(text))) continue;
      // A certificate is often for a domain and for all below it.
      if (hosts.some((other) => other.text === `*.${text}` || text === `*.${other.text}`)) continue;
      const fix = didYouMean(text, own) ?? 'add a rule for it, or remove it.';
      host.report(unusedTlsHost, `No rule of any Ingress has the host ${host.shown}, so nothing is served there.`, fix);
    }
  }
}

/** Finds the operators that act on an object. Each is loaded when the first of its objects occurs. */
import { once } from '../core/once';
import { isMap, own, valueAt, type ValueMap } from '../core/value';
import { type ObjectId, qualifiedKind } from '../kubernetes/identity';
import type { CheckedObject } from '../rules/checked-object';
import type { Neighbours, OperatedKind, Operator } from './operator';

interface Entry {
  /** The API group of its kinds, which stands for those below it too. */
  readonly group?: string;
  /** Matches the class, or the key of an annotation, of an Ingress or a Gateway that it acts on. */
  readonly marks?: RegExp;
  readonly load: () => { operator: Operator };
}

const OPERATORS: readonly Entry[] = [
  { group: 'argoproj.io', load: once(() => require('./argo-cd')) },
  { group: 'elbv2.k8s.aws', marks: /^alb\b/, load: once(() => require('./aws-load-balancer')) },
  { group: 'cert-manager.io', marks: /cert-?manager|\/tls-acme$/, load: once(() => require('./cert-manager')) },
  { group: 'postgresql.cnpg.io', load: once(() => require('./cloudnative-pg')) },
  { group: 'external-secrets.io', load: once(() => require('./external-secrets')) },
  { group: 'helm.toolkit.fluxcd.io', load: once(() => require('./flux')) },
  { group: 'kustomize.toolkit.fluxcd.io', load: once(() => require('./flux')) },
  { group: 'gateway.networking.k8s.io', load: once(() => require('./gateway-api')) },
  { marks: /nginx/, load: once(() => require('./ingress-nginx')) },
  { group: 'istio.io', load: once(() => require('./istio')) },
  { group: 'keda.sh', load: once(() => require('./keda')) },
  { group: 'serving.knative.dev', load: once(() => require('./knative')) },
  { group: 'kyverno.io', load: once(() => require('./kyverno')) },
  { group: 'opentelemetry.io', load: once(() => require('./opentelemetry')) },
  { group: 'monitoring.coreos.com', load: once(() => require('./prometheus')) },
  { group: 'bitnami.com', load: once(() => require('./sealed-secrets')) },
  { group: 'secrets.hashicorp.com', load: once(() => require('./vault-secrets')) },
];

/** Without the object, only the operator of its kind is found. */
interface Subject {
  readonly identity: ObjectId;
  readonly object?: ValueMap;
}

function marksOf({ identity: { kind }, object }: Subject): string[] {
  if (kind !== 'Ingress' && kind !== 'Gateway') return [];
  const annotations = valueAt(object, 'metadata', 'annotations');
  const classes = [valueAt(object, 'spec', 'ingressClassName'), valueAt(annotations, 'kubernetes.io/ingress.class')];
  return [...classes.filter((name) => typeof name === 'string'), ...Object.keys(isMap(annotations) ? annotations : {})];
}

/** Each operator that acts on the object, with what it does with that kind. */
export function operatorsOf(subject: Subject): (OperatedKind & { readonly operator: Operator })[] {
  const { group: written = '' } = subject.identity;
  const found = marksOf(subject);
  if (!written.includes('.') && found.length === 0) return [];
  return OPERATORS.flatMap(({ group, marks, load }) => {
    const isOwn = group !== undefined && `.${written}`.endsWith(`.${group}`);
    if (!isOwn && !found.some((mark) => marks?.test(mark))) return [];
    const { operator } = load();
    return { ...(isOwn && operator.allKinds), ...own(operator.kinds, qualifiedKind(subject.identity)), operator };
  });
}

/** What the operator of a kind says of it. */
export const operatedKind = (identity: ObjectId): OperatedKind => operatorsOf({ identity })[0] ?? {};

const runner = once(() => require('./run-checks') as typeof import('./run-checks'));

/** Runs the operators' checks of one object. */
export function checkOperated(subject: CheckedObject, skipsEmbedded = false): void {
  for (const { operator, check } of operatorsOf(subject)) {
    if (check && !(skipsEmbedded && operator.checksEmbedded)) runner().runCheck(subject, operator, check);
  }
}

/** Runs the operators' checks of each object against the others. */
export function checkOperatedTogether(index: Neighbours['index'], otherSources: Neighbours['otherSources']): void {
  for (const subject of index.all) {
    for (const { operator, checkWithOthers: check } of operatorsOf(subject)) {
      if (check) runner().runCheck(subject, operator, (object) => check(object, { subject, index, otherSources }));
    }
  }
}

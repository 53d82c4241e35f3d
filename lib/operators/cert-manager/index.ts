/** Read from cert-manager 1.21.1. */
import { demand } from '../../rules/builtin/dsl/relations';
import type { Check } from '../../rules/builtin/dsl/values';
import { stated } from '../../rules/wiring/references';
import type { Reference } from '../../rules/wiring/relations';
import type { Field } from '../../schema/field';
import { fails, fieldsAt, refuses, report, struct, words } from '../dsl';
import type { MadeObject, OperatedKind, Operator } from '../operator';
import { CERTIFICATE, CERTIFICATE_ANNOTATIONS, ISSUER_KEYS } from './certificate';
import { ISSUER } from './issuer';

const TLS_KEYS = words('tls.crt tls.key ca.crt');

/** The keys that each of these fields adds to the Secret. */
const MORE_KEYS = {
  additionalOutputFormats: words('key.der tls-combined.pem'),
  keystores: words('keystore.jks truststore.jks keystore.p12 truststore.p12'),
};

function secretOf(certificate: Field): MadeObject[] {
  const spec = certificate.get('spec');
  const more = Object.entries(MORE_KEYS).flatMap(([field, keys]) => (spec.get(field).isAbsent ? [] : keys));
  return [{ kind: 'Secret', name: spec.get('secretName').value, keys: [...TLS_KEYS, ...more] }];
}

const issuersOf = (object: Field): Field[] => ISSUER_KEYS.map((key) => object.at('metadata', 'annotations', key));

/** An Ingress or a Gateway that names an issuer gets a Certificate for each Secret at this path. */
function secretsAt(path: string): OperatedKind['makes'] {
  return (object) => {
    const marks = [...issuersOf(object), object.at('metadata', 'annotations', 'kubernetes.io/tls-acme')];
    const names = marks.every((mark) => mark.isAbsent) ? [] : fieldsAt(object, path);
    return names.map(({ value }) => ({ kind: 'Secret', name: value, keys: TLS_KEYS }));
  };
}

const annotated = struct({ metadata: struct({ annotations: CERTIFICATE_ANNOTATIONS }) });

const hasTls: Check = (ingress) => {
  const [issuer] = issuersOf(ingress).filter((field) => field.isFilled);
  const tls = ingress.at('spec', 'tls');
  if (issuer === undefined) return;
  const fix = 'add spec.tls, with hosts and a secretName.';
  if (tls.isEmpty) report(issuer, 'The Ingress has no spec.tls, so it gets no certificate.', fix);
  for (const item of tls.items)
    for (const key of ['hosts', 'secretName']) demand(item.get(key), 'to get a certificate');
};

/** Two more annotations can give an issuer another kind. */
const BY_ANNOTATION: readonly Reference[] = [
  [String.raw`metadata.annotations.cert-manager\.io/cluster-issuer`, 'ClusterIssuer.cert-manager.io'],
  [
    String.raw`metadata.annotations.cert-manager\.io/issuer`,
    (annotations) =>
      ['kind', 'group'].some((part) => annotations.has(`cert-manager.io/issuer-${part}`))
        ? undefined
        : 'Issuer.cert-manager.io',
  ],
];

const issuer = refuses(struct({ spec: ISSUER }));

export const operator: Operator = {
  name: 'cert-manager',
  apiVersions: ['v1'],
  allKinds: { holdsData: false, onlyConfigures: true },
  kinds: {
    'Certificate.cert-manager.io': {
      scope: 'Namespaced',
      references: [['spec.issuerRef.name', stated('cert-manager.io', 'Issuer')]],
      makes: secretOf,
      check: refuses(struct({ spec: CERTIFICATE })),
    },
    'Issuer.cert-manager.io': { scope: 'Namespaced', check: issuer },
    'ClusterIssuer.cert-manager.io': { scope: 'Cluster', check: issuer },
    'Ingress.networking.k8s.io': {
      references: BY_ANNOTATION,
      makes: secretsAt('spec.tls[].secretName'),
      check: fails(annotated, hasTls),
    },
    'Gateway.gateway.networking.k8s.io': {
      references: BY_ANNOTATION,
      makes: secretsAt('spec.listeners[].tls.certificateRefs[].name'),
      check: annotated,
    },
  },
};

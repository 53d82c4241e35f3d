import type { Reporter } from '../core/finding';
import { visitLeaves } from '../core/leaves';
import type { Target } from '../core/target';
import { isUnknownKey, Unknown } from '../core/unknown';
import { isMap, type ValueMap } from '../core/value';
import type { Cluster } from '../kubernetes/cluster';
import { identify, isCrd, seemsClusterScoped } from '../kubernetes/identity';
import type { Kind } from '../kubernetes/kind';
import { normalise } from '../kubernetes/normalise';
import { checkOperated } from '../operators';
import { checkBuiltin, checkCustomMetadata } from '../rules/builtin';
import { type KnownCrds, lookUpKind } from '../rules/builtin/kinds';
import { checkEmbeddedModes } from '../rules/builtin/pod';
import { namespaceMissing } from '../rules/builtin/rules';
import { type CheckedObject, type Delivery, rootOf } from '../rules/checked-object';
import { checkCrd, checkCustomResource } from '../rules/custom-resources';
import { checkEmbedded } from '../rules/embedded';
import { checkInterpolation } from '../rules/operation/interpolation';
import {
  checkLeafTransport,
  HELM_TRANSPORT,
  MANIFEST_TRANSPORT,
  type Transport,
} from '../rules/providers/transport-limits';
import { checkPlainSecrets, checkSecret, checkSensitive } from '../rules/secrets';
import { maskedReporter } from '../rules/secrets/masked-reporter';
import { type CheckContext, Field } from '../schema/field';
import type { InputObject } from './input';
import { withLiteralNames } from './literal-names';

export interface ObjectContext extends Pick<CheckedObject, 'stack' | 'conditional' | 'construct'> {
  readonly cluster: Cluster;
  readonly target: Target;
  readonly knownCrds: KnownCrds;
}

// The typed resources check their own attributes, after they have moved what text can't carry to base64.
const TRANSPORTS: Partial<Record<Delivery, Transport>> = { manifest: MANIFEST_TRANSPORT, viaHelm: HELM_TRANSPORT };

function withNamespace({ object, defaultNamespace, delivery }: InputObject, kind: Kind, reporter: Reporter): ValueMap {
  const { metadata } = object;
  if (kind.namespaced === false || !isMap(metadata) || (metadata.namespace ?? '') !== '') return object;
  const path = ['metadata', 'namespace'];
  // Helm finds the scope itself, and ignores a namespace where there is none.
  const isByHelm = delivery === 'viaHelm' || delivery === 'rendered';
  if (kind.namespaced === undefined && defaultNamespace !== undefined && !isByHelm) {
    const assumed = seemsClusterScoped(identify(object)) ? 'cluster-scoped' : 'namespaced';
    reporter.unchecked(path, `Without its CRD the kind is taken to be ${assumed}, going by its name.`);
    if (assumed === 'cluster-scoped') return object;
  }
  if (defaultNamespace) return { ...object, metadata: { ...metadata, namespace: defaultNamespace } };
  if (kind.namespaced && !Object.keys(metadata).some(isUnknownKey)) {
    const message = `${String(object.kind)} is namespaced, and the provider has no default namespace.`;
    const fix = 'set metadata.namespace, or the namespace of its SafeManifestSet.';
    reporter.report(namespaceMissing, path, message, fix);
  }
  return object;
}

function checkLeaves(subject: CheckedObject): void {
  const transport = TRANSPORTS[subject.delivery];
  visitLeaves(subject.normalised, (leaf, path, isKey) => {
    if (transport !== undefined) checkLeafTransport(leaf, path, isKey, transport, subject.context.reporter);
    if (leaf instanceof Unknown) checkSensitive(leaf, path, subject);
  });
}

function checkAgainstKind(subject: CheckedObject): void {
  const { object, kind, identity, context } = subject;
  if (subject.delivery !== 'rendered' && identity.kind !== 'CustomResourceDefinition') {
    checkInterpolation(object, context.reporter);
  }
  if (kind.origin === 'builtin') {
    checkBuiltin(Field.root(object, kind.schema, context));
    if (isCrd(identity)) checkCrd(subject);
    return;
  }
  // Without its kind there is no telling which form the name must have.
  if (identity.kind === undefined || !identity.group?.includes('.')) return;
  checkCustomMetadata(rootOf(subject), kind.namespaced);
  checkEmbeddedModes(rootOf(subject));
  if (kind.origin === 'custom') checkCustomResource(subject, kind.version);
}

/** Normalises an object and runs every check that needs no other object. */
export function checkObject(input: InputObject, given: Reporter, around: ObjectContext): CheckedObject {
  const { target, knownCrds, stack, cluster, conditional, construct } = around;
  const { delivery } = input;
  const confidential = /^secret$/i.test(String(input.object.kind)) && !String(input.object.apiVersion).includes('.');
  const reporter = maskedReporter(given, input.object, confidential);
  const context: CheckContext = { reporter, target, confidential };
  const kind = lookUpKind(input.object, knownCrds, context);
  const object = withNamespace(input, kind, reporter);
  const normalised = normalise(object, kind, target.kubernetes);
  const identity = identify(normalised, cluster);
  const subject: CheckedObject = {
    object,
    normalised,
    identity,
    kind,
    delivery,
    podAnnotation: input.podAnnotation,
    conditional,
    construct,
    stack,
    context,
  };
  const named = withLiteralNames(subject);
  checkAgainstKind(named);
  checkOperated(named, input.skipsEmbedded);
  if (!input.skipsEmbedded) checkEmbedded(named);
  // What becomes of a secret inside a chart is the chart's affair.
  if (delivery === 'rendered') return subject;
  checkLeaves(subject);
  if (!confidential) checkPlainSecrets(subject);
  else if (delivery !== 'kubectl') checkSecret(subject);
  return subject;
}

import type { Reporter, RuleInfo } from '../core/finding';
import { visitOddLeaves } from '../core/leaves';
import { isUnknownKey, Unknown } from '../core/unknown';
import { isMap, type Value, type ValueMap } from '../core/value';
import { identify, isKind } from '../kubernetes/identity';
import type { Kind } from '../kubernetes/kind';
import { normalise } from '../kubernetes/normalise';
import { type CheckContext, Field } from '../schema/field';
import { checkBuiltin, checkCustomMetadata } from '../rules/builtin';
import { checkEmbeddedModes } from '../rules/builtin/pod';
import { type Transport, checkLeafTransport, HELM_TRANSPORT, MANIFEST_TRANSPORT } from '../rules/providers/transport-limits';
import { checkCrd, checkCustomResource } from '../rules/custom-resources';
import { type KnownCrds, lookUpKind } from '../rules/builtin/kinds';
import { checkSecret, checkSensitive } from '../rules/secrets';
import type { CheckedObject } from '../rules/checked-object';

const namespaceMissing: RuleInfo = {
  id: 'namespace-missing',
  severity: 'error',
  summary: 'An object of a namespaced kind that names no namespace. The provider has no default.',
};

export const OBJECT_RULES: readonly RuleInfo[] = [namespaceMissing];

/** An object as a construct holds it. */
export interface DeclaredObject {
  readonly object: ValueMap;
  readonly delivery: CheckedObject['delivery'];
  /** For a namespaced object that names none. */
  readonly defaultNamespace?: Value;
  readonly reporter: Reporter;
}

export interface ObjectContext extends Pick<CheckedObject, 'cluster' | 'conditional' | 'construct'> {
  readonly minor: number;
  readonly knownCrds: KnownCrds;
}

// The typed resources check their own attributes, after they have moved what text can't carry to base64.
const CHANNELS: Partial<Record<CheckedObject['delivery'], Transport>> = { manifest: MANIFEST_TRANSPORT, helm: HELM_TRANSPORT };

/** By convention, and only asked of a kind whose CRD is unknown. */
const CLUSTER_SCOPED_NAME = /^Cluster[A-Z]|[a-z]Class$/;

function withNamespace({ object, defaultNamespace, reporter, delivery }: DeclaredObject, kind: Kind): ValueMap {
  const { metadata } = object;
  if (kind.namespaced === false || !isMap(metadata) || (metadata.namespace ?? '') !== '') return object;
  const path = ['metadata', 'namespace'];
  // Helm finds the scope itself, and ignores a namespace where there is none.
  if (kind.namespaced === undefined && defaultNamespace !== undefined && delivery !== 'helm') {
    const assumed = CLUSTER_SCOPED_NAME.test(String(object.kind)) ? 'cluster-scoped' : 'namespaced';
    reporter.unchecked(path, `Without its CRD the kind is taken to be ${assumed}, going by its name.`);
    if (assumed === 'cluster-scoped') return object;
  }
  if (defaultNamespace) return { ...object, metadata: { ...metadata, namespace: defaultNamespace } };
  if (kind.namespaced && !Object.keys(metadata).some(isUnknownKey)) {
    const message = `${String(object.kind)} is namespaced, and the provider has no default namespace.`;
    reporter.report(
      namespaceMissing,
      path,
      message,
      'set metadata.namespace, or the namespace of its SafeManifestSet.',
    );
  }
  return object;
}

function checkLeaves(subject: CheckedObject): void {
  const channel = CHANNELS[subject.delivery];
  visitOddLeaves(subject.normalised, (leaf, path, isKey) => {
    if (channel !== undefined) checkLeafTransport(leaf, path, isKey, channel, subject.context.reporter);
    if (leaf instanceof Unknown) checkSensitive(leaf, path, subject);
  });
}

function checkAgainstKind(subject: CheckedObject): void {
  const { object, kind, identity, context } = subject;
  if (kind.origin === 'builtin') {
    checkBuiltin(Field.root(object, kind.schema, context));
    if (isKind(identity, 'apiextensions.k8s.io', 'CustomResourceDefinition')) checkCrd(subject);
    return;
  }
  // Without its kind there is no telling which form the name must have.
  if (identity.kind === undefined || !identity.group?.includes('.')) return;
  checkCustomMetadata(Field.root(object, undefined, context), kind.namespaced);
  checkEmbeddedModes(Field.root(object, undefined, context));
  if (kind.origin === 'custom') checkCustomResource(subject, kind.version);
}

/** Normalises an object and runs every check that needs no other object. */
export function checkObject(declared: DeclaredObject, surroundings: ObjectContext): CheckedObject {
  const { minor, knownCrds, cluster, conditional, construct } = surroundings;
  const { reporter, delivery } = declared;
  const confidential =
    /^secret$/i.test(String(declared.object.kind)) && !String(declared.object.apiVersion).includes('.');
  const context: CheckContext = { reporter, minor, confidential };
  const kind = lookUpKind(declared.object, knownCrds, context);
  const object = withNamespace(declared, kind);
  const normalised = normalise(object, kind, minor);
  const identity = identify(normalised);
  const subject: CheckedObject = { object, normalised, identity, kind, delivery, cluster, conditional, construct, context };
  checkAgainstKind(subject);
  checkLeaves(subject);
  if (confidential) checkSecret(subject);
  return subject;
}

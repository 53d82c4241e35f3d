/** What the provider needs at plan, before anything in the stack exists. */
import { type Reporter, type ReportOptions, WARNING } from '../../core/finding';
import { visitLeaves } from '../../core/leaves';
import type { Path } from '../../core/path';
import type { Unknown } from '../../core/unknown';
import { fingerprint } from '../../core/value';
import { describeObject, isCrd, isKind } from '../../kubernetes/identity';
import { OBJECT_META } from '../../kubernetes/normalise/stored-form';
import { isOpen, isSchemaless, providerType } from '../../providers/kubernetes/provider-type';
import { isUnknownAtPlan } from '../../providers/kubernetes/tokens-in-manifest';
import { readCrd } from '../../schema/crd';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import type { CheckedObject, DeclaredObject } from '../checked-object';
import { crdInSameStack, namespaceInSameStack, schemalessKind, unknownAtPlan } from './rules';
import { VIA_HELM } from './via-helm-advice';

const orEarlierStack = (what: string): string => `${VIA_HELM}, or create ${what} in a stack that this one depends on.`;

const knownAfterApply = (token: Unknown): string => `${token.toString()} is known only after apply`;

function holdsOpenList(schema: Schema | undefined): boolean {
  // The one in metadata is managedFields, which no one writes.
  if (schema === undefined || !isOpen(schema) || schema.name === OBJECT_META) return false;
  const type = providerType(schema);
  const keys = type === 'map' ? [''] : Object.keys((type === 'struct' && propertiesOf(schema)) || {});
  return type === 'list' || keys.some((key) => holdsOpenList(innerSchema(schema, key)));
}

/** The provider plans an unknown open list as a tuple of one, and Terraform holds it to that. */
export function checkListUnknownAtPlan(
  token: Unknown,
  schema: Schema | undefined,
  path: Path,
  reporter: Reporter,
): void {
  if (token.knownAtPlan || !holdsOpenList(schema)) return;
  const message =
    `${knownAfterApply(token)}, and the provider plans for exactly one item in each list here whose items have a free-form ` +
    'field. With any other number the first apply fails, and the second succeeds.';
  const fix = `write the list out with tokens for its values, acknowledge this if it always has one item, or ${VIA_HELM}.`;
  reporter.report(unknownAtPlan, [...path], message, fix);
}

export function checkKnownAtPlan({ normalised, kind, context: { reporter } }: CheckedObject): void {
  if (isUnknownAtPlan(normalised.metadata)) {
    const message = `${knownAfterApply(normalised.metadata)}, and the provider needs the keys of metadata to plan.`;
    reporter.report(unknownAtPlan, ['metadata'], message, `use a token for each field of it, or ${VIA_HELM}.`);
  }
  if (!isSchemaless(kind)) return;
  const replaced = 'Its CRD declares no properties, so kubernetes_manifest deletes and recreates it at every edit.';
  reporter.report(schemalessKind, ['kind'], replaced, `${VIA_HELM}.`);
  visitLeaves(normalised, (leaf, path) => {
    if (!isUnknownAtPlan(leaf) || leaf === normalised.metadata) return;
    const message = `${knownAfterApply(leaf)}, and the provider can't plan an unknown value for a kind whose CRD has no properties.`;
    reporter.report(unknownAtPlan, path, message, orEarlierStack('its source'));
  });
}

function indexCreators(subjects: readonly DeclaredObject[]): Map<string, DeclaredObject> {
  const creators = new Map<string, DeclaredObject>();
  for (const subject of subjects) {
    const { identity } = subject;
    const crd = isCrd(identity) && readCrd(subject.normalised);
    if (crd) creators.set(`${crd.group}/${crd.kind}`, subject);
    else if (isKind(identity, '', 'Namespace')) creators.set(fingerprint(identity.name), subject);
  }
  return creators;
}

/** Checks what the provider can't plan because the same stack creates it. Takes all objects of one stack. */
export function checkPlanOrder(subjects: readonly CheckedObject[], raw: readonly DeclaredObject[]): void {
  const creators = indexCreators([...raw, ...subjects]);
  for (const { identity, kind, delivery, conditional, context } of subjects) {
    if (delivery !== 'manifest' || kind.origin === 'builtin') continue;
    // With count or forEach, the two may never be planned together.
    const optionsFor = (creator: DeclaredObject): ReportOptions => (conditional || creator.conditional ? WARNING : {});

    const crd = creators.get(`${identity.group}/${identity.kind}`);
    if (crd !== undefined) {
      const message =
        `${describeObject(identity)} can't be planned until ${describeObject(crd.identity)} is in the cluster, ` +
        `and this stack creates that (${crd.construct}). dependsOn does not help: it orders only the apply.`;
      context.reporter.report(crdInSameStack, ['kind'], message, orEarlierStack('the CRD'), optionsFor(crd));
    }
    const namespace = isSchemaless(kind) ? creators.get(fingerprint(identity.namespace)) : undefined;
    if (namespace !== undefined && identity.namespace !== undefined) {
      const message =
        'The CRD declares no properties, so the provider tries this object on the server at plan, ' +
        `before ${namespace.construct} has created its namespace.`;
      const fix = orEarlierStack('the namespace');
      context.reporter.report(namespaceInSameStack, ['metadata', 'namespace'], message, fix, optionsFor(namespace));
    }
  }
}

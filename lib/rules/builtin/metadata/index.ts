import { isMap } from '../../../core/value';
import { DNS_LABEL, PATH_SEGMENT, QUALIFIED_NAME, type TextForm } from '../../../kubernetes/formats/names';
import { asPrefix, builtinNameForm, customNameForm } from '../../../kubernetes/formats/object-names';
import { groupOf } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { requiredField } from '../../../schema/rules';
import { isValidated } from '../../../schema/walk';
import { notBoth, requiredForm, whenSet } from '../dsl/relations';
import { type Check, each, fields, forbid, named, required, type TypeChecks, unlessEmpty } from '../dsl/values';
import { conflictingFields, generatedName } from '../rules';
import { annotations, labels, labelSelector } from './labels';

const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

export const PREFIXED_FINALIZER: TextForm = {
  name: 'a finalizer with a domain',
  advice: `write one such as example.com/cleanup, or one of ${STANDARD_FINALIZERS.join(', ')}.`,
  test: (text) => QUALIFIED_NAME.test(text) && (text.includes('/') || STANDARD_FINALIZERS.includes(text)),
};

/** The groups and kinds that take a finalizer without a domain, as custom resources do. */
const TAKE_ANY_FINALIZER = new Set([
  'admissionregistration',
  'apiextensions',
  'apiregistration',
  'coordination',
  'core.Event',
  'node',
  'policy',
]);

const OWNER_VERSION: TextForm = {
  name: 'an API version',
  advice: 'write one such as v1 or apps/v1.',
  test: (text) => /^([^/]*\/)?[^/]+$/.test(text),
};

const ownerReference = fields(
  { apiVersion: requiredForm(OWNER_VERSION), kind: required, name: required, uid: required },
  (owner) => {
    if (owner.get('apiVersion').text !== 'v1' || owner.get('kind').text !== 'Event') return;
    owner.get('kind').report(conflictingFields, 'An Event may not own an object.', 'remove this reference.');
  },
);

const oneController: Check = whenSet((owners) => {
  const controllers = owners.items.map((owner) => owner.get('controller')).filter((flag) => flag.boolean);
  for (const flag of controllers.slice(1)) forbid(flag, 'when an earlier owner is the controller');
});

const commonMetadata = fields({
  labels,
  annotations,
  ownerReferences: [each(whenSet(ownerReference)), oneController],
  finalizers: notBoth('orphan', 'foregroundDeletion'),
});

function checkMetadata(metadata: Field, nameForm: TextForm, finalizerForm: TextForm, namespaced: boolean): void {
  // The walker has reported it.
  if (metadata.isSet && !isMap(metadata.value)) return;
  const [name, generateName] = [metadata.get('name'), metadata.get('generateName')];
  if (name.isEmpty && !generateName.isEmpty) {
    const message = 'Terraform applies an object by its name, so the server cannot make one up.';
    generateName.report(generatedName, message, 'set metadata.name instead.');
  } else if (name.isEmpty) {
    name.report(requiredField, 'The object has no name.', 'set metadata.name.');
  } else {
    named(nameForm)(name);
    if (generateName.isFilled) named(asPrefix(nameForm))(generateName);
  }
  if (namespaced) unlessEmpty(named(DNS_LABEL))(metadata.get('namespace'));
  metadata.get('finalizers').items.forEach(named(finalizerForm));
  commonMetadata(metadata);
}

/** `typeName` is that of the whole object, such as `apps.v1.Deployment`. */
export function checkBuiltinMetadata(metadata: Field, typeName: string, namespaced: boolean): void {
  const [group = '', , kind] = typeName.split('.');
  const anyFinalizer = TAKE_ANY_FINALIZER.has(group) || TAKE_ANY_FINALIZER.has(`${group}.${kind}`);
  const nameForm = builtinNameForm(`${group}.${kind}`, metadata.context.target.kubernetes);
  checkMetadata(metadata, nameForm, anyFinalizer ? QUALIFIED_NAME : PREFIXED_FINALIZER, namespaced);
}

export function checkMetadataOfCustomResource(metadata: Field, apiVersion: string, namespaced: boolean): void {
  checkMetadata(metadata, customNameForm(groupOf(apiVersion)), QUALIFIED_NAME, namespaced);
}

/** The metadata of an object inside a custom resource, which needs no name. */
export const embeddedMetadata: Check = fields(
  {
    name: unlessEmpty(named(PATH_SEGMENT)),
    generateName: unlessEmpty(named(asPrefix(PATH_SEGMENT))),
    namespace: unlessEmpty(named(DNS_LABEL)),
    finalizers: each(named(QUALIFIED_NAME)),
  },
  commonMetadata,
);

const TEMPLATE_METADATA = { labels, annotations };

/** The metadata of a claim that the server stamps out: it may hold only labels and annotations. */
export const claimTemplateMetadata: Check = fields(TEMPLATE_METADATA, (metadata) => {
  for (const entry of metadata.entries) {
    if (entry.schema === undefined || entry.name === 'labels' || entry.name === 'annotations') continue;
    forbid(entry, 'in a template, which takes only labels and annotations');
  }
});

const podTemplate = fields({ metadata: fields(TEMPLATE_METADATA) });

export const METADATA_CHECKS: TypeChecks = {
  'meta.v1.LabelSelector': labelSelector,
  'core.v1.PodTemplateSpec': podTemplate,
  // Older servers validate the metadata of this template, and not the rest of it.
  'apps.v1.StatefulSetSpec': (spec) => {
    if (!isValidated(spec.get('template'))) podTemplate(spec.get('template'));
  },
};

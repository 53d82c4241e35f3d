import { isMap } from '../../core/value';
import { DNS_1035_LABEL, DNS_SUBDOMAIN, KIND_NAME, type TextForm } from '../../kubernetes/formats/names';
import { readRootSchema } from '../../schema/crd/custom-schema';
import { resolveFieldPath } from '../../schema/crd/field-path';
import type { Field } from '../../schema/field';
import { parseRequestUri } from '../../schema/formats/go-url';
import { invalidFormat, requiredField } from '../../schema/rules';
import { clientConfig, reviewVersions } from '../builtin/admission/webhooks';
import {
  atMost,
  demand,
  distinctBy,
  forbidSet,
  maxBytes,
  requiredForm,
  requiredName,
  requiredOneOf,
  whenSet,
} from '../builtin/dsl/relations';
import {
  type Check,
  each,
  fields,
  forbid,
  form,
  named,
  oneOf,
  present,
  required,
  unlessEmpty,
} from '../builtin/dsl/values';
import { conflictingFields, invalidName } from '../builtin/rules';
import { type CheckedObject, rootOf } from '../checked-object';
import { checkRequestSize } from '../custom-resources/request-size';
import { checkSchema } from './schema-pass';

const GROUP: TextForm = {
  name: 'a domain with at least one dot',
  advice: 'write one such as widgets.example.com, in lower case.',
  test: (text) => text.includes('.') && DNS_SUBDOMAIN.test(text),
};

const PRINTABLE: TextForm = {
  name: 'printable text',
  advice: 'write one line, with no tabs or control characters.',
  test: (text) => text !== '' && !/(?! )[\p{C}\p{Z}]/u.test(text),
};

const APPROVAL: TextForm = {
  name: 'the URL of an approval',
  advice: 'link to the pull request that approved the API, or start with "unapproved".',
  test: (text) => text.startsWith('unapproved') || Boolean(parseRequestUri(text)?.host),
};

function pathUnder(...starts: string[]): TextForm {
  return {
    name: `a path that starts with ${starts.map((start) => `"${start}"`).join(' or ')}`,
    advice: `write one such as ${starts[0]}replicas.`,
    test: (text) => starts.some((start) => text.startsWith(start)),
  };
}

const names = fields(
  {
    plural: requiredName(DNS_1035_LABEL),
    singular: unlessEmpty(named(DNS_1035_LABEL)),
    kind: requiredName(KIND_NAME),
    listKind: unlessEmpty(named(KIND_NAME)),
    shortNames: each(requiredName(DNS_1035_LABEL)),
    categories: each(requiredName(DNS_1035_LABEL)),
  },
  (field) => {
    const [kind, listKind] = [field.get('kind'), field.get('listKind')];
    if (kind.text && kind.text === listKind.text) {
      listKind.report(conflictingFields, 'The kind and its list may not have one name.', `write ${kind.text}List.`);
    } else if (kind.text && listKind.isEmpty && KIND_NAME.test(kind.text) && !KIND_NAME.test(`${kind.text}List`)) {
      demand(listKind, 'where the kind with "List" after it is over 63 characters');
    }
  },
);

const column = fields({
  name: required,
  type: requiredOneOf('integer', 'number', 'string', 'boolean', 'date'),
  format: unlessEmpty(oneOf('int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password')),
  jsonPath: requiredForm(pathUnder('.')),
});

const scale = fields({
  specReplicasPath: requiredForm(pathUnder('.spec.')),
  statusReplicasPath: requiredForm(pathUnder('.status.')),
  labelSelectorPath: unlessEmpty(form(pathUnder('.status.', '.spec.'))),
});

const selectableFields: Check = (version) => {
  const spelled = version.at('schema', 'openAPIV3Schema').value;
  for (const path of version.get('selectableFields').items.map((item) => item.get('jsonPath'))) {
    required(path);
    if (!path.text || !isMap(spelled)) continue;
    const found = path.text.includes('[') ? undefined : resolveFieldPath(path.text, readRootSchema(spelled));
    const type = found?.schema === undefined ? 'string' : (found.schema.type ?? '');
    if (found !== undefined && found.keys[0] !== 'metadata' && /^(string|boolean|integer)$/.test(type)) continue;
    const message = `${path.shown} does not lead to a string, boolean or integer of the schema, outside metadata.`;
    path.report(invalidFormat, message, 'write a path of field names, such as .spec.color.');
  }
};

const version = fields(
  {
    name: requiredName(DNS_1035_LABEL),
    deprecationWarning: [form(PRINTABLE), maxBytes(256)],
    schema: fields({ openAPIV3Schema: present }),
    subresources: fields({ scale: whenSet(scale) }),
    additionalPrinterColumns: each(column),
    selectableFields: [distinctBy('jsonPath'), atMost(8)],
  },
  selectableFields,
  (field) => {
    if (field.get('deprecated').isEmpty) forbidSet(field.get('deprecationWarning'), 'unless deprecated is true');
    checkSchema(field.at('schema', 'openAPIV3Schema'), field.at('subresources', 'status').isSet);
  },
);

const oneStorageVersion: Check = (versions) => {
  const flags = versions.items.map((item) => item.get('storage'));
  for (const flag of flags.filter((each) => each.boolean).slice(1)) forbid(flag, 'when an earlier version is stored');
  if (flags.length === 0 || !flags.every((flag) => flag.isEmpty)) return;
  versions.report(requiredField, 'No version is the one that is stored.', 'set storage: true on one of them.');
};

const webhook = fields({ clientConfig: [present, whenSet(clientConfig)], conversionReviewVersions: reviewVersions });

const conversion = fields({ strategy: requiredOneOf('None', 'Webhook') }, (field) => {
  const strategy = field.get('strategy').text;
  if (strategy === 'Webhook') webhook(field.get('webhook'));
  if (strategy !== 'None') return;
  forbidSet(field.at('webhook', 'clientConfig'), 'when the strategy is None');
  forbid(field.at('webhook', 'conversionReviewVersions'), 'when the strategy is None');
});

const spec = fields({
  group: requiredName(GROUP),
  scope: requiredOneOf('Namespaced', 'Cluster'),
  names,
  versions: [required, each(version), distinctBy('name'), oneStorageVersion],
  conversion: whenSet(conversion),
  preserveUnknownFields: (flag) => {
    if (flag.boolean) forbid(flag, 'in a v1 CRD, whose schema has x-kubernetes-preserve-unknown-fields for that');
  },
});

function checkIdentity(root: Field): void {
  const [group, plural] = [root.at('spec', 'group').text, root.at('spec', 'names', 'plural').text];
  const name = root.at('metadata', 'name');
  if (group && plural && name.text && name.text !== `${plural}.${group}`) {
    name.report(invalidName, "A CRD's name must be its plural, a dot and its group.", `write ${plural}.${group}.`);
  }
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(group ?? '')) return;
  const approval = root.at('metadata', 'annotations', 'api-approved.kubernetes.io');
  demand(approval, 'for a group under k8s.io or kubernetes.io');
  unlessEmpty(form(APPROVAL))(approval);
}

/** Checks a CustomResourceDefinition, all but its top-level `metadata`'s own form. */
export function checkCrd(subject: CheckedObject): void {
  const root = rootOf(subject);
  checkRequestSize(subject);
  checkIdentity(root);
  present(root.get('spec'));
  if (isMap(root.get('spec').value)) spec(root.get('spec'));
}

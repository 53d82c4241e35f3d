/** Read from external-secrets 2.9.0. */
import { suggestOneOf } from '../core/suggest';
import { readPipelines } from '../rules/embedded/prometheus/alert-template';
import { stated } from '../rules/wiring/references';
import type { Field } from '../schema/field';
import { anyFilled, eachEntry, forbidSet } from '../rules/builtin/dsl/relations';
import { atLeastOneOf, atMostOneOf, type Check, each } from '../rules/builtin/dsl/values';
import { choice, duration, fails, fieldsAt, re2, refuses, report, section, struct, unique } from './dsl';
import type { MadeObject, Operator } from './operator';

/** The keys that it fetches. Undefined where the store decides them, or a token hides one. */
function fetchedKeys(spec: Field): string[] | undefined {
  const keys = spec.get('data').items.map((item) => item.get('secretKey').text);
  const isKnown = spec.get('dataFrom').isEmpty && !spec.get('data').isUnknown;
  return isKnown && keys.every((key) => key !== undefined) ? keys : undefined;
}

function checkTemplate(field: Field, keys: readonly string[] | undefined): void {
  // Inside range, with and define, the dot is something else.
  const movesDot = /\{\{-?\s*(else\s+)?(range|with|define|block)\b/.test(field.text ?? '');
  for (const term of readPipelines(field).flatMap(({ commands }) => commands.flat())) {
    const [name] = term.kind === 'field' && term.from === '.' ? term.names : [];
    if (name?.includes('-')) report(field, "A name after a dot can't hold a dash.", `write index . "${name}".`);
    else if (name && keys && !movesDot && !keys.includes(name)) {
      report(field, `The template reads .${name}, and no item of data has that secretKey.`, suggestOneOf(name, keys));
    }
  }
}

const templatesWork: Check = (spec) => {
  const keys = fetchedKeys(spec);
  for (const data of fieldsAt(spec, 'target.template.data')) eachEntry((entry) => checkTemplate(entry, keys))(data);
};

const policiesAgree: Check = (target) => {
  const [creation = '', deletion] = [target.get('creationPolicy').text, target.get('deletionPolicy')];
  const clashes =
    deletion.text === 'Delete' ? /Merge|None/.test(creation) : deletion.text === 'Merge' && creation === 'None';
  if (clashes)
    report(deletion, `This can't go with the creationPolicy ${creation}.`, 'use Retain, or the creationPolicy Owner.');
};

const source = struct(
  {
    sourceRef: section({}, atLeastOneOf('generatorRef', 'storeRef')),
    find: section({ name: section({ regexp: fails(re2) }) }),
    rewrite: each(struct({ regexp: section({ source: fails(re2) }) })),
  },
  atLeastOneOf('extract', 'find', 'sourceRef'),
  atMostOneOf('extract', 'find'),
  (item) =>
    (item.get('extract').isSet || item.get('find').isSet) &&
    forbidSet(item.at('sourceRef', 'generatorRef'), 'beside extract or find'),
);

const secretStoreRef = section({ kind: choice('SecretStore ClusterSecretStore') });

const SPEC = section(
  { refreshInterval: duration(), secretStoreRef, dataFrom: each(source), target: section({}, policiesAgree) },
  anyFilled('data', 'dataFrom'),
  (spec) => spec.at('target', 'deletionPolicy').textOr('Retain') === 'Retain' && unique('secretKey')(spec.get('data')),
  fails(templatesWork),
);

function keysOf(spec: Field): string[] | undefined {
  const [target, template] = [spec.get('target'), spec.at('target', 'template')];
  const [data, fetched] = [template.get('data'), fetchedKeys(spec)];
  if (target.get('creationPolicy').textOr('Owner') !== 'Owner' || !template.get('templateFrom').isEmpty)
    return undefined;
  if (data.isEmpty) return fetched;
  if (data.isUnknown || data.hasUnknownKey) return undefined;
  const written = data.entries.map(({ key }) => String(key));
  if (written.some((key) => key.includes('{{'))) return undefined;
  return template.get('mergePolicy').textOr('Replace') === 'Replace' ? written : fetched && [...written, ...fetched];
}

function secretOf(object: Field): MadeObject[] {
  const name = object.at('spec', 'target', 'name').value ?? object.at('metadata', 'name').value;
  return [{ kind: 'Secret', name, keys: keysOf(object.get('spec')) }];
}

const oneProvider: Check = (provider) => atMostOneOf(...provider.entries.flatMap(({ name }) => name ?? []))(provider);
const store = (...checks: Check[]): Check => refuses(struct({ spec: section({ provider: [oneProvider, ...checks] }) }));

const staysInNamespace: Check = eachEntry((entry) => {
  const [theirs, ours] = [entry.get('namespace'), entry.root.at('metadata', 'namespace').text];
  if (!entry.has('name') || !theirs.text || !ours || theirs.text === ours) return staysInNamespace(entry);
  report(theirs, 'A SecretStore reads only its own namespace.', 'remove this, or use a ClusterSecretStore.');
});

export const operator: Operator = {
  name: 'external-secrets',
  apiVersions: ['v1', 'v1beta1'],
  allKinds: { onlyConfigures: true },
  kinds: {
    'ExternalSecret.external-secrets.io': {
      scope: 'Namespaced',
      holdsData: false,
      references: [['spec.secretStoreRef.name', stated('external-secrets.io', 'SecretStore')]],
      makes: secretOf,
      check: refuses(struct({ spec: SPEC })),
    },
    'ClusterExternalSecret.external-secrets.io': {
      scope: 'Cluster',
      holdsData: false,
      check: fails(struct({ spec: section({ externalSecretSpec: SPEC }) })),
    },
    'SecretStore.external-secrets.io': { scope: 'Namespaced', holdsData: false, check: store(fails(staysInNamespace)) },
    'ClusterSecretStore.external-secrets.io': { scope: 'Cluster', holdsData: false, check: store() },
  },
};

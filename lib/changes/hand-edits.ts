/**
 * A plan reads who owns the watched fields of each manifest, computes those that it must, and warns of them.
 * Manifests share a data block and an expression, and each adds only a row to their tables.
 */
import { groupBy } from '../core/group-by';
import { toHcl } from '../core/hcl';
import { unknownsIn, type Value, valueAt, type ValueMap } from '../core/value';
import { describeObject } from '../kubernetes/identity';
import { DEFAULT_COMPUTED_FIELDS, DEFAULT_FIELD_MANAGER } from '../providers/attribute-names';
import { BY_HAND, type WatchedField } from '../providers/kubernetes/watched-fields';
import type { Condition } from '../providers/resource-output';
import { type Block, expression, postcondition } from '../terraform/encode/blocks';
import { addressBeside, labelOf } from './addresses';
import { instanceAt, instanceKey, lifecycle, local, loopOver, naming, repeatedAs, resourceAt, shown } from './blocks';
import { type ChangePlan, type Lifecycle, merge, NO_CHANGES } from './plan';
import type { Resource } from './stack';

const RECONCILE = 'run "npx cdktf-safe-k8s reconcile" ("adopt", for an object that you take over)';
const UNDO = `To undo it, ${RECONCILE}. To keep it, put it in your code.`;
const KEEP = 'To keep a change, put it in your code, or add the field to computedFields.';

const IS_BY_HAND = `can(regex(${toHcl(`(?i)${BY_HAND.source}`)}, entry.manager))`;
const IS_OURS = 'contains(at.keys, key)';
const SOURCE = 'try(at.sources[index(at.keys, key)], "")';

/** The conditions of `Rivals`. Each holds for a field that doesn't have it. */
const CLASHES = [
  'contains(keys(owned), "f:${at.beside}")',
  'anytrue([for name in at.holding : can(below["f:${name}"])])',
  'at.values[substr(key, 2, -1)] != live.spec[substr(key, 2, -1)]',
].map((condition) => `try(${condition}, true)`);

/** When a `key` among those `owned` by an `entry` `at` a watched field, with the fields `below` it, calls for each outcome. */
const OUTCOMES = {
  // A manager that owns only a field of an item did not add the item, and can't keep it.
  added: `(at.watch == "additions" || at.watch == "additions by hand" && isByHand) && !${IS_OURS} && (length(below) == 0 || can(below["."]))`,
  'added the free-form key': `at.watch == "free-form" && !${IS_OURS}`,
  'changed the source of': `${SOURCE} != "" && length(setsubtract(keys(below), [".", "f:name", ${SOURCE}])) > 0`,
  'set a conflicting': `at.watch == "swaps" && isByHand && ${IS_OURS} && !can(at.sources) ? ${CLASHES.join(' && ')} : false`,
  rewrote: `at.watch == "rewrites" && isByHand && ${IS_OURS} && length(below) == 0`,
  set: `at.watch == "edits" && !${IS_OURS} && isByHand`,
  scaled: `at.watch == "autoscaler" && ${IS_OURS} && try(entry.subresource, "") == "scale" && !isByHand`,
};

/** An expression for the `{outcome, field, isByHand, text}` of an object, given its lookup and its row. */
function findingsOf(lookup: string, row: string, fields: string, depths: ReadonlySet<number>): string {
  // HCL can't follow a path of any length. So each length has its own way, which fails for every other.
  const ways = [...depths].map((depth) => {
    const steps = Array.from({ length: depth }, (_, step) => `[at.owned[${step}]]`);
    return `{${depth} = entry.fieldsV1}[length(at.owned)]${steps.join('')}`;
  });
  const outcomes = Object.entries(OUTCOMES).map(([outcome, condition]) => `${toHcl(outcome)} = ${condition}`);
  const text = `"\${${row}.kind} \${join("/", compact([${row}.namespace, ${row}.name]))}: \${entry.manager} \${outcome} \${substr(key, 2, -1)} in \${at.field}"`;
  const objects = `try([for live in ${shown(`${lookup}.objects`)} : live], [])`;
  const entries = 'try([for entry in live.metadata.managedFields : entry], [])';
  return (
    `flatten([for live in ${objects} : [for entry in ${entries} : [for isByHand in [${IS_BY_HAND}] : ` +
    `[for at in [for number in ${row}.fields : ${fields}[number]] : [for owned in [try(${[...ways, '{}'].join(', ')})] : ` +
    `[for key, below in owned : [for outcome, holds in {${outcomes.join(', ')}} : ` +
    `{outcome = outcome, field = at.field, isByHand = isByHand, text = ${text}} if holds] if key != "."]]]] ` +
    `if entry.manager != ${row}.manager && try(entry.subresource, "") != "status"]])`
  );
}

const those = (findings: string, attribute: string, ...outcomes: (keyof typeof OUTCOMES)[]): string =>
  `[for found in ${findings} : found.${attribute} if contains(${toHcl(outcomes)}, found.outcome)]`;

function rowOf({ id: { apiVersion = '', kind = '', namespace, name = '' }, attributes }: Resource): ValueMap {
  const manager = valueAt([attributes.field_manager].flat()[0], 'name') ?? DEFAULT_FIELD_MANAGER;
  return { api_version: apiVersion, kind, namespace: namespace ?? null, name, manager };
}

const mayBeComputed = ({ watch }: WatchedField): boolean => /^(additions|autoscaler)/.test(watch);

const mayClash = (field: Value): boolean =>
  /^(swaps|free-form)$/.test(String(valueAt(field, 'watch'))) || Boolean(valueAt(field, 'sources'));

function computedFields(resource: Resource, found: string, watched: readonly WatchedField[]): Value {
  const always = (resource.attributes.computed_fields as Value[] | undefined) ?? [...DEFAULT_COMPUTED_FIELDS];
  if (unknownsIn(rowOf(resource)).every(({ knownAtPlan }) => knownAtPlan)) {
    return expression(`distinct(concat(${toHcl(always)}, ${found}))`);
  }
  // The provider ignores all of a list that is unknown at plan, but skips an unknown item, and a path that leads nowhere.
  const slots = watched.filter(mayBeComputed).map(({ field }) => toHcl(field));
  return [...always, ...slots.map((field) => expression(`contains(${found}, ${field}) ? ${field} : "none"`))];
}

/** An expression for the lists in which another item has taken the place of ours, given the resource's lookup. */
function displacedIn(watched: readonly WatchedField[], lookup: string): string | undefined {
  const lists = watched
    .filter(({ displaced }) => displaced)
    .map(({ field, displaced }) => `${toHcl(field)} = ${displaced}`);
  if (lists.length === 0) return undefined;
  const fields = `[for field, places in {${lists.join(', ')}} : field if contains(places, true)]`;
  return `flatten([for live in ${shown(`${lookup}.objects`)} : ${fields}])`;
}

/** `own` gives the resource's entry in the local of a role. */
function stopMixing({ id }: Resource, watched: readonly WatchedField[], own: (role: string) => string): Condition[] {
  const lists = watched.filter(({ carriedOver, displaced }) => carriedOver ?? displaced);
  if (lists.length === 0) return [];
  const edited = `[for found in ${own('found')} : found.field if found.isByHand]`;
  const checks = lists.flatMap(({ watch, field, carriedOver }) => {
    if (carriedOver === undefined) return [];
    const isEdited = watch === 'rewrites' ? `contains(${edited}, ${toHcl(field)}) && ` : '';
    const isComputed = `anytrue([for field in ${own('computed')} : startswith(${toHcl(field)}, field)])`;
    return `${isEdited}!${isComputed} ? contains(flatten(${carriedOver}), true) : false`;
  });
  if (lists.some(({ displaced }) => displaced))
    checks.push(`anytrue([for field in ${own('displaced')} : contains(${edited}, field)])`);
  const fields = lists.map(({ field }) => field).join(' or ');
  const message = `${describeObject(id)}: someone has removed, inserted or rewritten items of ${fields}, and Terraform would mix their fields with yours. ${UNDO}`;
  return [{ condition: `!contains([${checks.join(', ')}], true)`, message }];
}

/**
 * When `replicas` goes from a manifest, the server scales down to one pod. So the manifest keeps the count that the
 * first plan with an autoscaler found. It is text, so that a return to any number is an edit, which the provider sends.
 */
function keepReplicas(resource: Resource, lookup: string): ChangePlan {
  const address = addressBeside(resource.address, 'replicas');
  const input = expression(`tostring(try(${shown(`${lookup}.objects`)}[0].spec.replicas, 1))`);
  const manifest = resource.attributes.manifest as ValueMap;
  const spec = { ...(manifest.spec as ValueMap), replicas: expression(`${instanceAt(address, resource)}.input`) };
  return {
    blocks: [
      resourceAt(address, { attributes: { ...repeatedAs(resource), input }, blocks: [lifecycle(false, 'input')] }),
    ],
    lifecycles: [[resource.address, { attributes: { manifest: { ...manifest, spec } } }]],
  };
}

/** For manifests of one provider. `name` is that of their data block, and starts those of their locals. */
function watchGroup(resources: readonly Resource[], name: string): ChangePlan {
  const numbers = new Map<string, number>();
  const [fields, depths] = [[] as Value[], new Set<number>()];
  const numberOf = ({ watch, field, owned, keys, sources, beside, holding, values }: WatchedField): number => {
    const text = JSON.stringify({ watch, field, owned, keys, sources, beside, holding, values });
    let number = numbers.get(text);
    if (number === undefined) numbers.set(text, (number = fields.push(JSON.parse(text) as Value) - 1));
    depths.add(owned.length);
    return number;
  };
  let rows: Value = {};
  const lifecycles: [string, Lifecycle][] = [];
  const scaled: ChangePlan[] = [];
  const displaced: string[] = [];
  for (const resource of resources) {
    const { address, repetition } = resource;
    const watched = resource.watchedFields?.() ?? [];
    if (watched.length === 0 && !resource.keepsReplicas) continue;
    const row = Object.assign(rowOf(resource), { fields: watched.map(numberOf) });
    const key = repetition ? instanceKey(repetition) : toHcl(labelOf(address));
    if (repetition) rows = expression(`{${loopOver(repetition)} : ${key} => ${toHcl(row)}}`);
    else (rows as ValueMap)[labelOf(address)] = row;
    if (resource.keepsReplicas) scaled.push(keepReplicas(resource, `data.kubernetes_resources.${name}[${key}]`));
    const own = (role: string): string => `local.${name}_${role}[${key}]`;
    const lists = displacedIn(watched, `lookups[${key}]`);
    if (lists) displaced.push(repetition ? `${loopOver(repetition)} : ${key} => ${lists}` : `${key} = ${lists}`);
    const postconditions = stopMixing(resource, watched, own);
    if (postconditions.length > 0) lifecycles.push([address, { postconditions }]);
    if (!watched.some(mayBeComputed)) continue;
    lifecycles.push([address, { attributes: { computed_fields: computedFields(resource, own('computed'), watched) } }]);
  }
  if (fields.length + scaled.length === 0) return NO_CHANGES;

  const findings = (lookup: string, row: string): string => findingsOf(lookup, row, `local.${name}_fields`, depths);
  // The API server or the provider would fail the apply.
  const clashes = those(
    findings('self', 'each.value'),
    'text',
    'added the free-form key',
    'changed the source of',
    'set a conflicting',
  );
  const stop = postcondition(`length(${clashes}) == 0`, naming('', clashes, `. Terraform cannot undo that. ${UNDO}`));
  const alias = resources[0]?.alias;
  const lookup: Block = {
    type: 'data',
    labels: ['kubernetes_resources', name],
    attributes: {
      for_each: expression(`local.${name}_objects`),
      ...Object.fromEntries(['api_version', 'kind', 'namespace'].map((key) => [key, expression(`each.value.${key}`)])),
      field_selector: expression('"metadata.name=${each.value.name}"'),
      // Terraform gives the mark of this null to what is found, which may hold a password.
      objects: expression('sensitive(null)'),
    },
    references: { provider: alias ? `kubernetes.${alias}` : undefined },
    blocks: fields.some(mayClash) ? [lifecycle(false, undefined, [stop])] : [],
  };
  const found = `{for label, lookup in data.kubernetes_resources.${name} : label => ${findings('lookup', `local.${name}_objects[label]`)}}`;
  const computed = `{for label, findings in local.${name}_found : label => ${those('findings', 'field', 'added', 'scaled')}}`;
  const locals: ValueMap = { objects: rows, fields, found: expression(found), computed: expression(computed) };
  // Terraform reads all instances of the data block for each reference to it, so there is only one.
  if (displaced.length > 0)
    locals.displaced = expression(
      `[for lookups in [data.kubernetes_resources.${name}] : {${displaced.join(', ')}}][0]`,
    );
  return merge([
    { blocks: [lookup, ...Object.entries(locals).map(([role, value]) => local(`${name}_${role}`, value))], lifecycles },
    ...scaled,
  ]);
}

/** Manifests share a block only where their names hold the same tokens, so that none comes to depend on itself. */
function groupKeyOf(resource: Resource): string {
  const tokens = unknownsIn(rowOf(resource)).flatMap(({ expressions }) => expressions.map(({ hcl }) => hcl));
  return resource.repetition ? resource.address : [resource.alias, ...new Set(tokens)].join('\n');
}

export function watchHandEdits(resources: readonly Resource[]): ChangePlan {
  const watching = resources.filter(
    ({ watchedFields, keepsReplicas, id }) => (watchedFields ?? keepsReplicas) && id.apiVersion && id.kind && id.name,
  );
  const groups = [...groupBy(watching, groupKeyOf).values()].map((group, index) => {
    const name = `safe_k8s_live${index > 0 ? `_${index}` : ''}`;
    return { name, plan: watchGroup(group, name) };
  });
  const found = groups.filter(({ plan }) => plan.blocks).map(({ name }) => `values(local.${name}_found)`);
  if (found.length === 0) return NO_CHANGES;
  const warnings = 'local.safe_k8s_changed_by_hand';
  const advice = `Terraform leaves each of these fields as it is in the cluster, until your code edits that field. To undo what a person did, ${RECONCILE}, and apply. ${KEEP}`;
  const attributes = {
    condition: expression(`length(${warnings}) == 0`),
    error_message: expression(`join("\\n", concat(${shown(warnings)}, ["", ${toHcl(advice)}]))`),
  };
  const blocks = [
    local(
      'safe_k8s_changed_by_hand',
      expression(those(`flatten([${found.join(', ')}])`, 'text', 'added', 'set', 'scaled')),
    ),
    { type: 'check', labels: ['changed_by_hand'], blocks: [{ type: 'assert', attributes }] },
  ];
  return merge([...groups.map(({ plan }) => plan), { blocks }]);
}

/** The order of a stack's resources, from what their objects need. It only adds to `depends_on`, which changes no object. */
import { type TerraformElement, TerraformResource, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { withLiterals } from '../../check/literal-names';
import { namedObjectsOf } from '../../check/objects-of';
import { groupBy } from '../../core/group-by';
import { asName, describeObject, isKind } from '../../kubernetes/identity';
import type { ResourceOutput } from '../../providers/resource-output';
import { reversedDependency } from '../../rules/props/rules';
import { clusterInSameStack } from '../../rules/providers/rules';
import type { ObjectIndex } from '../../rules/wiring/object-index';
import { elementAddressOf } from '../../terraform/internals/elements';
import { isBare } from '../../terraform/internals/resources';
import type { CheckedResource } from '../checked-resource';
import type { RawObject } from '../read/raw-objects';
import { DependencyGraph, type Edge } from './dependency-graph';
import { keysInTemplates, keysProvidedBy, namespaceKey, type Need, needsOf, prerequisitesOf, REASONS } from './needs';
import type { NamespaceCreators } from './release-namespaces';
import { edgesToWebhooks } from './webhooks';

/** What each safe resource must wait for, beside its `dependsOn` and its references. */
export type Order = ReadonlyMap<TerraformResource, ReadonlySet<TerraformResource>>;

export interface OrderInput {
  readonly stack: TerraformStack;
  readonly constructs: readonly IConstruct[];
  readonly resources: readonly CheckedResource[];
  readonly rawObjects: readonly RawObject[];
  readonly indexOf: (resource: CheckedResource) => ObjectIndex;
  /** Takes the key of a cluster. */
  readonly creatorsOn: (cluster: string) => NamespaceCreators;
}

interface Supplier {
  readonly key: string;
  readonly resource: TerraformResource;
  /** Its apply ends only when its objects are ready. */
  readonly waits: boolean;
}

type NeededEdge = Edge & Need & { readonly user: CheckedResource };

/** The typed resources that wait by default. */
const WAITING_KINDS = /^(PersistentVolumeClaim|Deployment|StatefulSet|DaemonSet|Job|Pod|Service)$/;

function suppliersIn({ resources, rawObjects }: OrderInput): Map<string, Supplier[]> {
  const safe = resources.flatMap((checked) => {
    const { resource, cluster, output } = checked;
    const { wait = resource.terraformResourceType === 'helm_release' } = output.attributes;
    const keys = new Set([...namedObjectsOf(checked).flatMap(keysProvidedBy), ...keysInTemplates(checked)]);
    return [...keys].map((key) => ({ key: `${cluster.key} ${key}`, resource, waits: wait !== false }));
  });
  const raw = rawObjects.flatMap((object) => {
    const { resource, identity } = object;
    if (resource === undefined) return [];
    const waits = WAITING_KINDS.test(identity.kind ?? '');
    return keysProvidedBy(object).map((key) => ({ key: `${identity.cluster?.key} ${key}`, resource, waits }));
  });
  return groupBy([...raw, ...safe], ({ key }) => key);
}

/** Whether a supplier that waits for its objects may never see them ready, once this user has to come after it. */
function mayNeedItsUser({ reason, kind = '' }: Need, { resource }: CheckedResource): boolean {
  // A claim may be bound only for its first pod.
  if (kind === 'PersistentVolumeClaim') return true;
  // Pods need their account's bindings, and a certificate its Gateway. A release may hold anything.
  return (
    reason === 'named' && (/^(ServiceAccount|Secret)$/.test(kind) || resource.terraformResourceType === 'helm_release')
  );
}

function edgesOf(user: CheckedResource, suppliers: ReadonlyMap<string, readonly Supplier[]>): NeededEdge[] {
  const waiting = user.resource;
  return [...prerequisitesOf(user), ...namedObjectsOf(user).flatMap(needsOf)].flatMap((need) => {
    // With `count` or `forEach`, several may stand for one object.
    const found = suppliers.get(`${user.cluster.key} ${need.key}`) ?? [];
    if (found.some(({ resource }) => resource === waiting)) return [];
    const usable = found.filter(({ waits }) => !waits || !mayNeedItsUser(need, user));
    return usable.map(({ resource }) => ({ user, waiting, awaited: resource, ...need }));
  });
}

/** To the releases of the stack whose `createNamespace` brings a resource's namespace. */
function edgesToCreators(user: CheckedResource, { stack, creatorsOn }: OrderInput): NeededEdge[] {
  const [waiting, creators] = [user.resource, creatorsOn(user.cluster.key)];
  if (creators.size === 0) return [];
  return [...new Set(prerequisitesOf(user).map(({ key }) => key))].flatMap((key) => {
    const found = creators.get(key) ?? [];
    if (found.some(({ resource }) => resource === waiting)) return [];
    const usable = found.filter(({ resource, needs }) => resource.cdktfStack === stack && !needs);
    return usable.map(({ resource }): NeededEdge => ({ user, waiting, awaited: resource, reason: 'exists', key }));
  });
}

/** The namespace may be there from an earlier apply, so this is no error. */
function checkCreator(checked: CheckedResource, { creatorsOn }: OrderInput, refused: readonly NeededEdge[]): void {
  const { resource, release, cluster, reporter, input } = checked;
  if (!release?.props.createNamespace) return;
  const name = asName(withLiterals(release.props.namespace ?? null));
  const creators = creatorsOn(cluster.key).get(namespaceKey(name)) ?? [];
  const obstacles = creators.map(({ resource: creator, needs }) =>
    needs ? describeObject(needs) : refused.find(({ awaited }) => awaited === creator)?.waiting.node.path,
  );
  const obstacle = obstacles[creators.findIndex((each) => each.resource === resource)];
  const isExternal = input.origin.settings.external?.some(
    (each) => each.kind === 'Namespace' && (each.name ?? name) === name,
  );
  if (obstacle === undefined || obstacles.includes(undefined) || isExternal) return;
  const message = `Only this creates its namespace, and it may wait for ${obstacle}, which lies there: a first apply would fail.`;
  const fix = 'create the Namespace in a SafeManifest, with adopt: true if it exists.';
  reporter.report(reversedDependency, ['createNamespace'], message, fix, { severity: 'warning' });
}

const isCreated = (element: TerraformElement): boolean =>
  TerraformResource.isTerraformResource(element) || elementAddressOf(element)?.startsWith('module.') === true;

/** `kubernetes_manifest` asks the cluster at plan, when a provider that rests on a new resource has no address yet. */
function checkProviders(resources: readonly CheckedResource[], graph: DependencyGraph): void {
  const manifests = resources.filter(({ resource }) => resource.terraformResourceType === 'kubernetes_manifest');
  for (const [provider, users] of groupBy(manifests, ({ resource }) => graph.providerOf(resource))) {
    const source = provider && graph.findAwaited(provider, isCreated);
    if (source === undefined) continue;
    const more = users.length > 1 ? `, like ${users.length - 1} more,` : '';
    users[0]?.reporter.report(
      clusterInSameStack,
      [],
      `This manifest${more} needs its cluster to be planned, and its provider takes settings from ${source.node.path}, ` +
        'which this stack creates. A first plan fails, and so does one that replaces it.',
      "put the objects in a SafeManifestSet with viaHelm: { name, objects: 'all' }, or in a later stack than the cluster.",
    );
  }
}

/** What kustomize, or a hash in hex, adds to a name: other content then means another object. */
const HASH_SUFFIX = /-([bcdfghkmt2456789]{10}|(?!\d+$)[0-9a-f]{8,})$/;

const VERSION_SUFFIX = /[-.]v?\d+$/;

/**
 * Whether it is more likely to be renamed than replaced under its name, which `create_before_destroy` makes fail.
 * Terraform takes that only as a literal, so the choice can't wait for the plan.
 */
function isRenamedNotReplaced(checked: CheckedResource): boolean {
  const [object] = checked.chart ? [] : namedObjectsOf(checked);
  if (!object || object.delivery === 'viaHelm' || !isBare(checked.resource, checked.resource.cdktfStack)) return false;
  const { kind = '', name } = object.identity;
  if (!/^(ConfigMap|Secret)$/.test(kind) || typeof name !== 'string') return false;
  if (HASH_SUFFIX.test(name)) return true;
  // A Secret is replaced to make it write-only.
  if (object.normalised.immutable !== undefined || 'data_wo_revision' in checked.output.attributes) return false;
  return kind === 'ConfigMap' || object.delivery === 'manifest' || VERSION_SUFFIX.test(name);
}

/**
 * Terraform deletes what has left the program before it updates the users of that, unless it was applied with
 * `create_before_destroy`. That spreads to all that it waits for, so it is set only where that is a Namespace.
 */
function keptUntilUnused({ resources, rawObjects }: OrderInput, graph: DependencyGraph): Set<TerraformResource> {
  const awaited = new Set([...graph.added.values()].flatMap((each) => [...each]));
  const namespaces = new Set<TerraformElement>([
    ...resources.flatMap(({ resource, objects: [first] }) =>
      first?.delivery === 'manifest' && isKind(first.identity, '', 'Namespace') ? resource : [],
    ),
    ...rawObjects.flatMap(({ resource, identity }) => (resource && isKind(identity, '', 'Namespace') ? resource : [])),
  ]);
  const kept = resources
    .filter((checked) => awaited.has(checked.resource) && isRenamedNotReplaced(checked))
    .filter(({ resource }) => !graph.findAwaited(resource, (each) => isCreated(each) && !namespaces.has(each)));
  return new Set(kept.map(({ resource }) => resource));
}

/** A typed resource is replaced when it stops being immutable, so with `create_before_destroy` that stops the plan. */
export function withCreateBeforeDestroy({ resource, output }: CheckedResource): ResourceOutput {
  const { attributes, ignoreChanges = [], postconditions = [] } = output;
  const ordered = { ...output, createBeforeDestroy: true };
  if (resource.terraformResourceType === 'kubernetes_manifest' || attributes.immutable !== undefined) return ordered;
  const message = 'This was applied with immutable: true. To replace it with a mutable one, set immutable: false.';
  return {
    ...ordered,
    ignoreChanges: [...ignoreChanges, 'immutable'],
    postconditions: [...postconditions, { condition: 'self.immutable != true', message }],
  };
}

/** Makes each resource wait for those of its stack that bring what it needs, and reports what no order can mend. */
export function orderResources(contents: OrderInput): { order: Order; createdBeforeDestroy: Set<TerraformResource> } {
  const { stack, constructs, resources, indexOf } = contents;
  const graph = new DependencyGraph(stack, constructs, resources);
  checkProviders(resources, graph);
  const suppliers = suppliersIn(contents);
  const byReason = groupBy(
    resources.flatMap((user) => edgesOf(user, suppliers)),
    ({ reason }) => reason,
  );
  for (const reason of REASONS) {
    const edges = byReason.get(reason) ?? [];
    if (reason === 'controls') graph.addWithoutCycles([...edges, ...edgesToWebhooks(resources, indexOf)]);
    else for (const refused of graph.addWithoutCycles(edges)) reportReversed(refused, graph);
    if (reason !== 'exists') continue;
    const refused = graph.addWithoutCycles(resources.flatMap((user) => edgesToCreators(user, contents)));
    for (const checked of resources) checkCreator(checked, contents, refused);
  }
  return { order: graph.added, createdBeforeDestroy: keptUntilUnused(contents, graph) };
}

function reportReversed({ kind, awaited, waiting, user }: NeededEdge, graph: DependencyGraph): void {
  if (kind !== 'Namespace' || !graph.isWritten(awaited, waiting)) return;
  const message = `${awaited.node.path} creates the namespace of this, and waits for this: a first apply would fail.`;
  user.reporter.report(reversedDependency, [], message, 'remove that dependsOn, or create the Namespace apart.');
}

/** An object that passes to another resource would be deleted by the old one. These blocks stop that, or avoid it. */
import { shortHash } from '../core/digest';
import { toHcl } from '../core/hcl';
import { mayBeSameCluster } from '../kubernetes/cluster';
import { describeObject, isKind, type ObjectId } from '../kubernetes/identity';
import { type Block, postcondition } from '../terraform/encode/blocks';
import { addressFor } from './addresses';
import { addressesOfOtherTypes, isImported } from './adoption';
import { lifecycle, local, naming, resourceAt } from './blocks';
import type { Consent } from './consent';
import { removedBlock } from './moves';
import type { ChangePlan } from './plan';
import { type ProtectedObject, protectedObjectsOf } from './protected-objects';
import { aliasesOf, providerTypeOf, type Resource, type Stack } from './stack';

/** A resource that the program no longer has, in which this stack's state may hold an object. */
interface FormerResource {
  readonly type: string;
  readonly id: ObjectId;
  readonly alias: string;
  /** Where the state may hold it. */
  readonly addresses: readonly (string | undefined)[];
  /** Its entries in the lists, if the new owner takes it as it is. Otherwise, how to have it do that. */
  readonly outcome: readonly ProtectedObject[] | string;
  readonly toStack?: string;
}

/** The resources that the objects of a viaHelm release would have without it. */
function resourcesWithoutHelm(resource: Resource): FormerResource[] {
  const { release, adopt } = resource;
  if (release?.source !== 'viaHelm') return [];
  const { objects, objectsAlias: alias, idsWithoutHelm } = release;
  return objects.map(({ identity: id, kind }, index) => {
    const type = isKind(id, '', 'Secret') ? 'kubernetes_secret_v1' : 'kubernetes_manifest';
    // Without its CRD, a kind gets the set's namespace in a release, whether or not it has one as a manifest.
    const ids = kind.origin === 'unknown' ? [id, { ...id, namespace: undefined }] : [id];
    const addresses = [`${type}.${idsWithoutHelm[index]}`, ...ids.map((each) => addressFor(type, each, alias))];
    const entries = ids.map((each) => ({ id: each, alias, role: 'own' }) as const);
    return { type, id, alias, addresses, outcome: adopt ? entries : 'set adopt: true to move it into the release' };
  });
}

function resourcesTakenOver({ takenOver, providers }: Stack): FormerResource[] {
  return takenOver.flatMap(({ resource, stack }) => {
    const { type, id, adopt } = resource;
    const reaching = providers.filter(
      (each) => each.type === providerTypeOf(type) && (!id.cluster || mayBeSameCluster(each.cluster, id.cluster)),
    );
    const entries = reaching.length > 0 ? protectedObjectsOf(resource).filter(({ role }) => role !== 'address') : [];
    const isByObject = resource.address === addressFor(type, id, resource.alias);
    return reaching.map(({ alias }) => ({
      type,
      id,
      alias,
      toStack: stack,
      addresses: [addressFor(type, id, alias), isByObject ? undefined : resource.address],
      outcome: adopt ? entries.map((entry) => ({ ...entry, alias })) : `set adopt: true on it in stack ${stack}`,
    }));
  });
}

/** The least that the providers take, for a block that never has an instance. */
const EMPTY_RESOURCES: Readonly<Record<string, Pick<Block, 'attributes' | 'blocks'>>> = {
  helm_release: { attributes: { name: 'none', chart: 'none' } },
  kubernetes_manifest: {
    attributes: { manifest: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'none' } } },
  },
};

/** A plan fails exactly if the state holds what is moved here. */
function blockThatStops(address: string, { type, alias }: FormerResource): Block {
  const { attributes, blocks = [] } = EMPTY_RESOURCES[type] ?? { blocks: [{ type: 'metadata' }] };
  return resourceAt(address, {
    attributes: { ...attributes, for_each: {} },
    references: { provider: alias ? `${providerTypeOf(type)}.${alias}` : undefined },
    blocks: [...blocks, lifecycle(true)],
  });
}

const FORGOTTEN = 'terraform_data.handed_over';
const DECLARED = 'safe_k8s_addresses';

/**
 * A revert of a move between stacks would have the old stack create what exists. So each stack remembers what others
 * last adopted, and stops if it has one of those again without `adopt`.
 */
function stopReverts({ resources }: Stack, forgotten: readonly string[]): Block[] {
  if (forgotten.length > 0 || resources.some(({ adopt }) => adopt)) {
    // One line of hashes keeps the plan short.
    return [resourceAt(FORGOTTEN, { attributes: { input: forgotten.map(shortHash).sort().join(' ') } })];
  }
  const back = `[for address in local.${DECLARED} : address if strcontains(self.input, substr(sha256(address), 0, 8))]`;
  const message = naming(
    'Another stack has adopted ',
    back,
    ' since this one had it. Set adopt: true to take it back.',
  );
  const condition = postcondition(`length(${back}) == 0`, message);
  const memory = resourceAt(FORGOTTEN, { attributes: { input: '' }, blocks: [lifecycle(false, 'input', [condition])] });
  return [local(DECLARED, resources.map(({ address }) => address).sort()), memory];
}

/** Has Terraform forget what is adopted, and stops the plan for the rest. `isFree` tells the addresses that nothing has. */
export function planFormerResources(
  stack: Stack,
  isFree: (address: string) => boolean,
  consent: Consent,
): ChangePlan & { readonly released: readonly ProtectedObject[] } {
  const used = new Set<string>();
  const take = (addresses: readonly (string | undefined)[]): string[] =>
    addresses.filter(
      (each): each is string => each !== undefined && isFree(each) && !used.has(each) && Boolean(used.add(each)),
    );
  // Terraform would import the object, and then delete it with its old resource.
  const removed = stack.resources.filter(isImported).flatMap((resource) => take(addressesOfOtherTypes(resource)));
  const [released, chains, toOtherStacks]: [ProtectedObject[], string[][], string[]] = [[], [], []];
  const stopping = new Map<string, Block>();
  for (const former of [...stack.resources.flatMap(resourcesWithoutHelm), ...resourcesTakenOver(stack)]) {
    const { type, id, alias, outcome } = former;
    if (typeof outcome !== 'string') {
      const addresses = take(former.addresses);
      removed.push(...addresses);
      if (former.toStack !== undefined) toOtherStacks.push(...addresses);
      if (addresses.length > 0) released.push(...outcome);
    } else if (
      !consent.isForAll &&
      !consent.names(id, alias) &&
      aliasesOf(stack, providerTypeOf(type)).includes(alias)
    ) {
      const address = `${type}.changing_owner${alias && `_${alias}`}`;
      const key = `${describeObject(consent.written(id))} would be deleted: ${outcome}, or name it in allowDeletion`;
      const addresses = take(former.addresses);
      if (addresses.length > 0) stopping.set(address, blockThatStops(address, former));
      chains.push([...addresses, `${address}[${toHcl(key)}]`]);
    }
  }
  return {
    blocks: [...removed.map(removedBlock), ...stopping.values(), ...stopReverts(stack, toOtherStacks)],
    chains,
    released,
  };
}

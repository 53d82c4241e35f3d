/** A checked resource as `planChanges` takes it. */
import { TerraformCount, type TerraformResource, type TerraformStack } from 'cdktf';
import type { Repetition, Resource } from '../../changes/stack';
import { visitValues } from '../../core/leaves';
import type { Value } from '../../core/value';
import { MAIN_PART } from '../../providers/kubernetes/replacement';
import { forEachExpressionOf } from '../../terraform/internals/elements';
import { overriddenMeta, repetitionOf } from '../../terraform/internals/meta-arguments';
import { isOverrideTree } from '../../terraform/overrides';
import { resolveIn } from '../../terraform/tokens/references';
import { silentReader } from '../../terraform/tokens/token-reader';
import type { Chart } from '../../helm/chart';
import type { CheckedResource } from '../checked-resource';
import { addressOf, logicalIdBelow } from '../emit/resource-address';
import { adopts, safeResourceOf } from '../safe-resource';
import { type Addresses, identityOf } from './addresses';

/** Reads an argument that cdktf writes itself, so that a string in it is a template. */
export function readArgument(stack: TerraformStack, written: unknown): Value {
  return silentReader(stack).readResolved(resolveIn(stack, written, false), []) ?? null;
}

function repetitionIn(resource: TerraformResource): Repetition | undefined {
  const argument = repetitionOf(resource);
  if (argument === undefined) return undefined;
  const { cdktfStack: stack, forEach, count } = resource;
  const own = TerraformCount.isTerraformCount(count) ? count.toTerraform() : count;
  const written = overriddenMeta(resource, argument) ?? (forEach ? forEachExpressionOf(forEach) : own);
  return { argument, value: readArgument(stack, written) };
}

function preventDestroyOf(resource: TerraformResource): boolean | undefined {
  const override = overriddenMeta(resource, 'lifecycle');
  const given = (isOverrideTree(override) ? override.prevent_destroy : undefined) ?? resource.lifecycle?.preventDestroy;
  return typeof given === 'boolean' ? given : undefined;
}

const READS_OR_DRAWS =
  /\b(lookup|rand(Alpha|Ascii|Numeric|Bytes|Int)|gen(PrivateKey|CA|SelfSignedCert|SignedCert)|uuidv4|shuffle)/;

function followsValues({ texts, subcharts }: Chart): boolean {
  return ![...texts.values()].some((text) => READS_OR_DRAWS.test(text)) && subcharts.every(followsValues);
}

function releaseOf({ resource, input, objects, chart }: CheckedResource): Resource['release'] {
  if (resource.terraformResourceType !== 'helm_release') return undefined;
  const { keepsNamespace = false, kubernetesAlias = '', idsWithoutHelm } = safeResourceOf(resource);
  if (idsWithoutHelm) {
    return {
      source: 'viaHelm',
      objects,
      standsAlone: keepsNamespace,
      objectsAlias: kubernetesAlias,
      idsWithoutHelm: idsWithoutHelm(),
    };
  }
  const namespaces: string[] = [];
  for (const { values } of input.release?.layers ?? []) {
    visitValues(values, (leaf, path) => {
      const isNamespace = path.at(-1) === 'namespaceOverride' || (path.length === 1 && path[0] === 'namespace');
      if (isNamespace && typeof leaf === 'string' && /^[a-z0-9-]+$/.test(leaf)) namespaces.push(leaf);
    });
  }
  const isRendered = chart !== undefined && chart.coverage !== 'none';
  return {
    source: 'chart',
    objects: isRendered ? chart.objects : undefined,
    isComplete: isRendered && chart.isComplete,
    followsValues: chart !== undefined && followsValues(chart.renderer.chart),
    namespaces,
  };
}

const NO_PATTERNS = [] as const;

export function toResource(checked: CheckedResource, addresses: Addresses): Resource {
  const { resource, input, output } = checked;
  const { companions } = safeResourceOf(resource);
  const { settings } = input.origin;
  const release = releaseOf(checked);
  return {
    type: resource.terraformResourceType,
    address: addresses.of(resource),
    cdktfAddress: addressOf(resource),
    alias: input.resource?.providerAlias ?? '',
    id: identityOf(checked),
    attributes: output.attributes,
    repetition: input.conditional ? repetitionIn(resource) : undefined,
    object: release ? undefined : checked.objects[0],
    release,
    watchedFields: output.watchedFields,
    keepsReplicas: output.keepsReplicas,
    isMutated: output.isMutated,
    adopt: adopts(resource),
    preventDestroy: preventDestroyOf(resource),
    protect: settings.protected ?? NO_PATTERNS,
    unprotect: settings.unprotected ?? NO_PATTERNS,
    companions: companions && Object.fromEntries(companions.map((each) => [each.node.id, addressOf(each)])),
    firstTriggerAddress: () => `terraform_data.${logicalIdBelow(resource, MAIN_PART)}`,
  };
}

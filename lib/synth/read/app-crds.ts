import { TerraformResource, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { crdsOfChart } from '../../check/check-chart';
import { SILENT } from '../../core/finding';
import { isMap } from '../../core/value';
import { type Crd, readCrd } from '../../schema/crd';
import { TokenReader } from '../../terraform/tokens/token-reader';
import { TokenScope } from '../../terraform/tokens/token-scope';
import { SAFE_RESOURCE, isSafeResource } from '../safe-resource';
import { constructsOf, stacksIn } from '../stack-tree';
import { StackReader } from './stack-reader';

function objectsOf(construct: IConstruct): readonly unknown[] {
  if (!TerraformResource.isTerraformResource(construct)) return [];
  if ('manifestInput' in construct) return [construct.manifestInput];
  return isSafeResource(construct) ? (construct[SAFE_RESOURCE].objects?.() ?? []) : [];
}

/** The CRDs among objects as users give them. */
export function readCrds(objects: readonly unknown[], stack: TerraformStack): Crd[] {
  return objects.flatMap((object) => {
    if ((object as { kind?: unknown } | undefined)?.kind !== 'CustomResourceDefinition') return [];
    const value = new TokenReader(new TokenScope(stack, 'final'), SILENT).read(object);
    return (isMap(value) ? readCrd(value) : undefined) ?? [];
  });
}

const isRelease = (construct: IConstruct): boolean =>
  isSafeResource(construct) && construct.terraformResourceType === 'helm_release' && !construct[SAFE_RESOURCE].objects;

/** The CRDs that the App installs, in raw manifests and in charts too, apart from those that these resources hold. */
export function crdsInApp(scope: IConstruct, except: ReadonlySet<IConstruct>): Crd[] {
  return stacksIn(scope.node.root).flatMap((stack) => {
    const others = constructsOf(stack).filter((construct) => !except.has(construct));
    const releases = others.filter(isRelease);
    const read = releases.length > 0 ? new StackReader(stack, 'final').readResources(releases) : [];
    return [...readCrds(others.flatMap(objectsOf), stack), ...read.flatMap(({ input }) => crdsOfChart(input))];
  });
}

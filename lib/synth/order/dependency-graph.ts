/** What each element of a stack waits for in Terraform, so that no order is added that would close a cycle. */
import { TerraformElement, TerraformProvider, type TerraformResource, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { groupBy } from '../../core/group-by';
import { once, oncePer } from '../../core/once';
import { unknownsIn } from '../../core/value';
import { elementAddressOf } from '../../terraform/internals/elements';
import { internalsOf, isBare, stackOverridesAt } from '../../terraform/internals/resources';
import { resolveIn } from '../../terraform/tokens/references';
import type { CheckedResource } from '../checked-resource';
import { providerKey, providerKeyOf } from '../read/provider-clusters';

export interface Edge {
  readonly waiting: TerraformResource;
  readonly awaited: TerraformResource;
}

/** Any text that looks like an address counts, which at worst leaves an edge out. */
const ADDRESS = /(?<![\w.-])(?:data\.)?[\w-]+\.[\w-]+/g;

const metaArgumentsOf = (resource: TerraformResource): unknown =>
  isBare(resource, resource.cdktfStack)
    ? resource.dependsOn
    : [resource.terraformMetaArguments, resource.provisioners, internalsOf(resource).rawOverrides];

/** Numbers the nodes that can be reached from `starts`, alike exactly for those on a common cycle. This is Gabow's method. */
function components<Node>(starts: Iterable<Node>, next: (node: Node) => readonly Node[]): Map<Node, number> {
  const [found, reachedAt] = [new Map<Node, number>(), new Map<Node, number>()];
  const [open, roots]: [Node[], number[]] = [[], []];
  const path: { node?: Node; rest: Iterator<Node, undefined> }[] = [{ rest: starts[Symbol.iterator]() }];
  for (let top = path[0]; top !== undefined; top = path.at(-1)) {
    const { value: node } = top.rest.next();
    if (node === undefined) {
      path.pop();
      const at = top.node === undefined ? undefined : reachedAt.get(top.node);
      if (at === undefined || roots.at(-1) !== at) continue;
      roots.pop();
      const component = found.size;
      for (const member of open.splice(at)) found.set(member, component);
    } else if (!reachedAt.has(node)) {
      reachedAt.set(node, open.length);
      roots.push(open.length);
      open.push(node);
      path.push({ node, rest: next(node).values() });
    } else if (!found.has(node)) {
      while ((roots.at(-1) ?? 0) > (reachedAt.get(node) ?? 0)) roots.pop();
    }
  }
  return found;
}

export function leadsTo<Node>(from: Node, to: Node, next: (node: Node) => readonly Node[]): boolean {
  const reached = new Set([from]);
  for (const node of reached) for (const each of next(node)) reached.add(each);
  return reached.has(to);
}

export class DependencyGraph {
  /** What each safe resource gets in its `depends_on`, beside what the user wrote. */
  readonly added = new Map<TerraformResource, Set<TerraformResource>>();
  private readonly safe: ReadonlyMap<TerraformElement, CheckedResource>;

  constructor(
    private readonly stack: TerraformStack,
    private readonly constructs: readonly IConstruct[],
    checked: readonly CheckedResource[],
  ) {
    this.safe = new Map(checked.map((each) => [each.resource, each]));
    for (const { resource, after } of checked) if (after.size > 0) this.added.set(resource, new Set(after));
  }

  /**
   * Adds the edges that lie on no cycle, and returns the others. Of two that wait for each other neither is put
   * first: each may need the other to become ready.
   */
  addWithoutCycles<Given extends Edge>(edges: readonly Given[]): Given[] {
    const wanted = groupBy(edges, ({ waiting }): TerraformElement => waiting);
    const component = components<TerraformElement>(
      edges.map(({ awaited }) => awaited),
      (element) => [...this.next(element), ...(wanted.get(element) ?? []).map(({ awaited }) => awaited)],
    );
    return edges.filter(({ waiting, awaited }) => {
      if (component.get(waiting) === component.get(awaited)) return true;
      this.added.set(waiting, (this.added.get(waiting) ?? new Set<TerraformResource>()).add(awaited));
      return false;
    });
  }

  /** The nearest element that `from` waits for, directly or not, and that passes the test. */
  findAwaited(from: TerraformElement, test: (element: TerraformElement) => boolean): TerraformElement | undefined {
    const reached = new Set(this.next(from));
    for (const element of reached) {
      if (test(element)) return element;
      for (const next of this.next(element)) reached.add(next);
    }
    return undefined;
  }

  /** Whether the program itself makes one wait for the other. */
  isWritten(from: TerraformElement, to: TerraformElement): boolean {
    return leadsTo(from, to, this.written);
  }

  providerOf(resource: TerraformResource): TerraformElement | undefined {
    return this.byAddress().get(`provider ${providerKeyOf(resource)}`);
  }

  private next(element: TerraformElement): TerraformElement[] {
    return [...this.written(element), ...(this.added.get(element as TerraformResource) ?? [])];
  }

  private readonly byAddress = once(() => {
    const addressOf = (element: TerraformElement): string | undefined =>
      TerraformProvider.isTerraformProvider(element)
        ? `provider ${providerKey(element.terraformResourceType, element.alias)}`
        : elementAddressOf(element);
    return new Map(this.constructs.filter(TerraformElement.isTerraformElement).map((each) => [addressOf(each), each]));
  });

  private readonly providers = once(() => this.constructs.filter(TerraformProvider.isTerraformProvider));

  private readonly written = oncePer((element: TerraformElement): TerraformElement[] => {
    const { stack } = this;
    const checked = this.safe.get(element);
    const address = elementAddressOf(element) ?? '';
    const given = [
      checked ? metaArgumentsOf(checked.resource) : element.toTerraform(),
      stackOverridesAt(address, stack),
    ];
    const texts = [
      ...unknownsIn(checked?.output.attributes).flatMap(({ expressions }) => expressions.map(({ hcl }) => hcl)),
      given.some(Boolean) ? JSON.stringify(resolveIn(stack, given, false)) : '',
    ];
    const named = (texts.join(' ').match(ADDRESS) ?? []).flatMap((each) => this.byAddress().get(each) ?? []);
    // A module may use any provider.
    if (address.startsWith('module.')) return [...named, ...this.providers()];
    const provider = address && 'terraformResourceType' in element && this.providerOf(element as TerraformResource);
    return provider ? [...named, provider] : named;
  });
}

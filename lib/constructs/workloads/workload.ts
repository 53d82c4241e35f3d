import type { ManifestWait } from '@cdktf/provider-kubernetes/lib/manifest';
import { type ITerraformDependable, TerraformStack, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { assertArgument } from '../../core/arguments';
import { suggestOneOf } from '../../core/suggest';
import { RBAC } from '../../kubernetes/identity';
import type { networking } from '../../kubernetes/types/generated/types';
import type { KubeObject } from '../../kubernetes/types/kube-object';
import type { SafeManifest } from '../manifest/safe-manifest';
import { type MemberOptions, SafeManifestSet } from '../manifest/safe-manifest-set';
import { below, given, ifAny, isToken, isWrittenMap, madeFrom, mergeOver, plain } from '../props/from-prop';
import { withInternalProps } from '../props/internal-props';
import { PropChecker } from '../props/prop-checker';
import type { PropTypes } from '../props/prop-types';
import type { SafeSecret } from '../secret/safe-secret';
import { Pod, type PodOptions } from './pod';
import { isTcp, type NamedPort } from './ports';
import { homeAmong, TIMEOUTS_PROP_TYPES, WAIT_PROP_TYPES, type WorkloadProps } from './props';

/** What tells the kinds of workload apart. */
export interface WorkloadKind extends PodOptions {
  readonly apiVersion: string;
  readonly kind: string;
  readonly propTypes: PropTypes;
  /** The Kubernetes type of each prop that takes any other field, beside `podSpec` and `containerSpec`. */
  readonly specTypes: Readonly<Record<string, string>>;
  /** What `wait: true` means. */
  readonly wait?: ManifestWait;
}

/** An object that a later call can add to. */
export interface Delivered {
  readonly resource: TerraformResource;
  readonly update: (object: unknown) => void;
}

/** What all workloads have in common. */
export abstract class Workload<Port extends string = string> extends Construct implements ITerraformDependable {
  /** The Deployment, StatefulSet, DaemonSet, Job or CronJob itself. */
  abstract readonly resource: TerraformResource;
  /** All that it has made so far. */
  readonly resources: readonly TerraformResource[];
  /** The name of its objects. */
  readonly name: string;
  /** The namespace of its objects. */
  readonly namespace: string;
  /** @internal With this, what depends on the workload from another stack waits for its stack. */
  readonly cdktfStack = TerraformStack.of(this);
  /** @internal Without the props that were refused. */
  protected readonly props: WorkloadProps;
  /** @internal */
  protected readonly checker = new PropChecker(this);
  /** @internal */
  protected readonly pod: Pod;
  /** @internal `allowFrom` was given pods that are no workload of the App, as those of an ingress controller are. */
  protected admitsOthers = false;
  /** @internal */
  protected policy?: Delivered;
  private readonly ingressRules: unknown[] = [];
  private readonly set: SafeManifestSet;

  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    written: WorkloadProps,
    private readonly kind: WorkloadKind,
  ) {
    super(scope, id);
    const homeOf = homeAmong({ ...kind.specTypes, podSpec: 'core.v1.PodSpec', containerSpec: 'core.v1.Container' });
    const props = (this.props = this.checker.check(written, kind.propTypes, [], homeOf));
    const { name, namespace, provider, dependsOn, adopt } = props;
    [this.name, this.namespace] = [name, namespace];
    const config = { sources: [], providers: provider && [provider], dependsOn, adopt };
    this.set = new SafeManifestSet(this, 'Default', withInternalProps(config, { origin: this.checker.origin }));
    this.resources = this.set.resources;
    this.pod = new Pod(this.checker, props, kind, this.set.namer);
    this.addSecret();
    this.addAccess();
  }

  /** With this, the workload itself can stand in `dependsOn`. */
  get fqn(): string {
    return this.resource.fqn;
  }

  /** The labels that select its pods. */
  get selector(): Readonly<Record<string, string>> {
    return plain(this.pod.selector) as Record<string, string>;
  }

  /**
   * Lets another workload, or any peer of a NetworkPolicy, reach one port or all of them. From the first call on,
   * nothing else can reach these pods: not an ingress controller, and not the workload's other pods.
   */
  allowFrom(peer: Workload | networking.v1.NetworkPolicyPeer, port?: Port): this {
    const isWorkload = peer instanceof Workload;
    const isPeer = isWorkload || isWrittenMap(peer);
    assertArgument(isPeer, 'allowFrom takes a workload, or such as { namespaceSelector }', peer);
    const checker = new PropChecker(this);
    const target = port === undefined ? undefined : this.portNamed(port, checker);
    this.admitsOthers ||= !isWorkload;
    const rule = {
      from: [isWorkload ? this.peerFor(peer) : given(['allowFrom'], peer)],
      ports: target && [{ port: target.field('containerPort'), protocol: target.field('protocol') }],
    };
    this.ingressRules.push(madeFrom(['allowFrom'], rule, checker.origin.callSite));
    this.deliverPolicy();
    return this;
  }

  /** @internal Without a name, the first TCP port. */
  protected portNamed(name: string | undefined, checker: PropChecker): NamedPort | undefined {
    assertArgument(name === undefined || typeof name === 'string', 'A port is given by its name', name);
    const { ports } = this.pod;
    const port = ports.find((each) => (name === undefined ? isTcp(each) : each.name === name));
    if (port) return port;
    if (isToken(name)) return checker.refuse(['port'], "A port's name can't be a token.", 'write it out.');
    const names = ports.map((each) => each.name);
    const message = `${this.name} has no ${name === undefined ? 'TCP port' : `port named ${name}`}.`;
    return checker.refuse(['port'], message, name && ports.length > 0 ? suggestOneOf(name, names) : 'give it one.');
  }

  /** @internal An object with the workload's name, labels and annotations. */
  protected object(apiVersion: string, kind: string, fields: object, name = this.name): Record<string, unknown> {
    const { namespace, labels, annotations } = this.props;
    const metadata = {
      name: madeFrom(['name'], name ?? ''),
      namespace: madeFrom(['namespace'], namespace ?? ''),
      labels: given(['labels'], labels),
      annotations: given(['annotations'], annotations),
    };
    return { apiVersion, kind, metadata, ...fields };
  }

  /** @internal */
  protected deliver(first: unknown, options?: MemberOptions): Delivered {
    let object = first;
    const origin = this.checker.originOf(() => object);
    const resource = this.set.add({ object: plain(object) as KubeObject, origin }, options);
    const update = (next: unknown): void => {
      (resource as SafeManifest).manifest = plain((object = next)) as KubeObject;
    };
    return { resource, update };
  }

  /** @internal An object, with the prop that takes any of its fields merged over it. */
  protected withProp(prop: string, object: unknown): unknown {
    const fields = Reflect.get(this.props, prop) as Partial<KubeObject> | undefined;
    const isElsewhere = (fields?.metadata?.namespace ?? this.namespace) !== this.namespace;
    if (isElsewhere)
      this.checker.refuse([prop, 'metadata', 'namespace'], "It must be the workload's.", 'leave it out.');
    return mergeOver(below([prop], object), isElsewhere ? undefined : fields, [prop]);
  }

  /** @internal The workload itself, after all that its pods need in order to start. */
  protected deliverWorkload(spec: object): TerraformResource {
    const { apiVersion, kind, wait: untilDone } = this.kind;
    const { wait, timeouts, networkPolicy } = this.props;
    const needed = [...this.resources];
    const { resource } = this.deliver(this.object(apiVersion, kind, { spec: this.withProp('spec', spec) }), {
      wait: wait === true ? untilDone : wait ? this.checker.check(wait, WAIT_PROP_TYPES, ['wait']) : undefined,
      timeouts: timeouts && this.checker.check(timeouts, TIMEOUTS_PROP_TYPES, ['timeouts']),
      onRead: ({ after }) => needed.forEach((each) => after.add(each)),
    });
    if (networkPolicy) this.deliverPolicy();
    return resource;
  }

  private addSecret(): void {
    const stringData = this.pod.environment.secretData;
    if (stringData === undefined) return;
    const secret = madeFrom(['env'], this.object('v1', 'Secret', { stringData }, `${this.name}-env`));
    this.pod.sources.all.add(this.deliver(secret).resource as SafeSecret);
  }

  private addAccess(): void {
    const { name, namespace, permissions, podSpec } = this.props;
    const { serviceAccountName } = this.pod;
    if (serviceAccountName) this.deliver(this.withProp('serviceAccount', this.object('v1', 'ServiceAccount', {})));
    if (permissions === undefined) return;
    const account = given(['podSpec', 'serviceAccountName'], podSpec?.serviceAccountName) ?? serviceAccountName;
    const role = { rules: given(['permissions'], permissions) };
    const binding = {
      roleRef: madeFrom(['name'], { apiGroup: RBAC, kind: 'Role', name }),
      subjects: [{ kind: 'ServiceAccount', name: account, namespace: madeFrom(['namespace'], namespace) }],
    };
    this.deliver(madeFrom(['permissions'], this.object(`${RBAC}/v1`, 'Role', role)));
    this.deliver(madeFrom(['permissions'], this.object(`${RBAC}/v1`, 'RoleBinding', binding)));
  }

  private peerFor({ selector, namespace }: Workload): object {
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': namespace } };
    const podSelector = { matchLabels: given(['allowFrom'], selector) };
    return namespace === this.namespace ? { podSelector } : { podSelector, namespaceSelector };
  }

  /** With no `policyTypes`, the server works them out only once, so a later rule for egress would do nothing. */
  private deliverPolicy(): void {
    const { egress, ingress } = this.props.networkPolicy?.spec ?? {};
    const hasIngress = this.ingressRules.length > 0 || ingress || !egress;
    const spec = {
      podSelector: { matchLabels: this.pod.selector },
      policyTypes: [...(hasIngress ? ['Ingress'] : []), ...(egress ? ['Egress'] : [])],
      ingress: ifAny(this.ingressRules),
    };
    const policy = this.withProp('networkPolicy', this.object('networking.k8s.io/v1', 'NetworkPolicy', { spec }));
    if (this.policy) this.policy.update(policy);
    else this.policy = this.deliver(policy);
  }
}

import type { ManifestConfig, ManifestFieldManager } from '@cdktf/provider-kubernetes/lib/manifest';
import {
  type ITerraformDependable,
  type TerraformMetaArguments,
  TerraformProvider,
  type TerraformResource,
  type TerraformResourceLifecycle,
} from 'cdktf';
import { Construct } from 'constructs';
import { assertArgument } from '../../core/arguments';
import { nearest } from '../../core/suggest';
import { isCrd, isKind } from '../../kubernetes/identity';
import { isBuiltinGroup } from '../../kubernetes/kind';
import type { KubeObject } from '../../kubernetes/types/kube-object';
import { type ConstructOrigin, originOfCall } from '../../synth/construct-origin';
import { withGroupedDependencies } from '../../synth/dependency-group';
import type { ManifestSource, SourcedObject, TypedSources } from '../../synth/read/sources';
import { type InternalProps, internalPropsOf, withInternalProps } from '../props/internal-props';
import {
  ANYTHING,
  BOOLEAN,
  checkProps,
  deferFindings,
  DEPENDENCIES,
  elsewhere,
  FUNCTION,
  type PropTypes,
  RECORD,
  TEXT,
  unknownProps,
} from '../props/prop-types';
import { secretFromManifest } from '../secret/secret-from-manifest';
import { ObjectNamer } from './object-ids';
import { ObjectsRelease } from './objects-release';
import { SafeManifest } from './safe-manifest';
import { loadObjects, type Member, toMember } from './set-members';
import { type PlannedRelease, planReleases, standsAlone, type ViaHelm, waitsFor } from './via-helm';

export interface SafeManifestSetProps<T extends readonly unknown[] = readonly ManifestSource[]> {
  /** Each is a {@link ManifestSource}. */
  readonly sources: TypedSources<T>;
  /** For namespaced objects that name none. */
  readonly namespace?: string;
  /** Changes an object before it is checked. `undefined` leaves it out. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  readonly transform?: (object: Record<string, any>) => KubeObject | undefined;
  /** Delivers the custom resources, or all objects, in a Helm release, so that they can arrive with their CRDs. */
  readonly viaHelm?: ViaHelm;
  /** A Kubernetes provider, a Helm provider or both, where they are not the stack's default ones. */
  readonly providers?: readonly TerraformProvider[] | { kubernetes?: TerraformProvider; helm?: TerraformProvider };
  /** What each resource of the set waits for. */
  readonly dependsOn?: ITerraformDependable[];
  /** The name under which Terraform owns the fields of each manifest, and whether it takes them back from others. */
  readonly fieldManager?: ManifestFieldManager;
  /**
   * For each resource that the set makes.
   *
   * @defaultValue none
   * @example { preventDestroy: true }
   */
  readonly lifecycle?: TerraformResourceLifecycle;
  /**
   * Takes over the objects that exist, and creates the rest. With `viaHelm`, it moves them into the release. Needs Terraform 1.7.
   *
   * @defaultValue false
   * @example true
   */
  readonly adopt?: boolean;
}

/** What a construct that delivers through a set can ask for one of its objects. */
export type MemberOptions = Pick<ManifestConfig, 'wait' | 'timeouts'> & Pick<InternalProps, 'onRead'>;

const PROP_TYPES: PropTypes = {
  sources: { wanted: 'a list of paths, texts and objects', test: Array.isArray, required: true },
  viaHelm: {
    wanted: "a name, and for objects 'custom' or 'all'",
    test: (given) =>
      TEXT.test((given as ViaHelm).name) && /^(custom|all)$/.test((given as ViaHelm).objects ?? 'custom'),
    fix: "write { name: 'shop' } or { name: 'shop', objects: 'all' }.",
  },
  providers: {
    wanted: 'a list of providers',
    test: (given) =>
      Object.values(given as object).every((each) => !each || TerraformProvider.isTerraformProvider(each)),
  },
  provider: elsewhere('write providers: [provider].'),
  namespace: TEXT,
  transform: FUNCTION,
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
  fieldManager: ANYTHING,
  lifecycle: RECORD,
};

const ESTABLISHED = { condition: [{ type: 'Established', status: 'True' }] };

/** Many objects, as upstream ships them. A Secret becomes a SafeSecret, and anything else a SafeManifest. */
export class SafeManifestSet<const T extends readonly unknown[] = readonly ManifestSource[]> extends Construct {
  /** All that the set makes, for `dependsOn`. */
  readonly resources: TerraformResource[];
  /** @internal */
  readonly namer: ObjectNamer;
  private readonly delivered = new Map<Member, TerraformResource>();
  private readonly props: SafeManifestSetProps;
  private readonly origin: ConstructOrigin;
  private readonly idUses = new Map<string, number>();

  constructor(scope: Construct, id: string, given: SafeManifestSetProps<T>) {
    super(scope, id);
    const { props, findings } = checkProps(given as SafeManifestSetProps, PROP_TYPES);
    this.origin = internalPropsOf(props).origin ?? originOfCall(this);
    deferFindings(this.origin, [...findings, ...unknownProps(props, PROP_TYPES)]);
    this.props = withGroupedDependencies(this, props);
    this.namer = new ObjectNamer(this, props.namespace);
    const { sources = [], transform, viaHelm } = props;
    const forHelm: Member[] = [];
    for (const object of loadObjects(sources, transform, this.origin)) {
      const member = toMember(object, this.namer, this.idUses);
      if (viaHelm && (viaHelm.objects === 'all' || !isBuiltinGroup(member.group))) forHelm.push(member);
      else this.delivered.set(member, this.addResource(member));
    }
    if (viaHelm) {
      const namespace = viaHelm.namespace ?? props.namespace ?? 'default';
      for (const release of planReleases(forHelm, viaHelm.name, namespace, this.namer)) this.addRelease(release);
    }
    this.resources = [...new Set(this.delivered.values())];
  }

  /** The resource that delivers an object: with viaHelm, its release. It throws unless exactly one matches. */
  find(kind: string, name: string, namespace?: string): TerraformResource {
    for (const text of [kind, name, namespace ?? '']) {
      assertArgument(typeof text === 'string', 'find takes a kind, a name and perhaps a namespace, as strings', text);
    }
    const [nameText, namespaceText] = [this.namer.textOf(name), this.namer.textOf(namespace)];
    const found = [...this.delivered].filter(
      ([member]) =>
        member.kind === kind && member.name === nameText && (!namespace || member.namespace === namespaceText),
    );
    const [resource, ...others] = new Set(found.map(([, candidate]) => candidate));
    if (resource && others.length === 0) return resource;
    const wanted = `${kind} ${nameText}`;
    if (resource)
      throw new Error(`${this.node.path} holds more than one ${wanted}: ${found.map(([{ id }]) => id).join(', ')}.`);
    const held = [...this.delivered.keys()].map((member) => `${member.kind} ${member.name}`);
    const meant = nearest(wanted, held);
    const hint = meant && meant !== wanted ? ` Did you mean ${meant}?` : '';
    throw new Error(`${this.node.path} holds no ${wanted}${namespace ? ` in ${namespaceText}` : ''}.${hint}`);
  }

  /** @internal For a construct that delivers its objects through a set with no `viaHelm`. */
  add(object: SourcedObject, options?: MemberOptions): TerraformResource {
    const member = toMember(object, this.namer, this.idUses);
    const resource = this.addResource(member, options);
    this.delivered.set(member, resource);
    this.resources.push(resource);
    return resource;
  }

  private metaArguments(providerType: string): TerraformMetaArguments & { adopt?: boolean } {
    const { providers = [], dependsOn, lifecycle, adopt } = this.props;
    const provider = Object.values(providers).find((given) => given?.terraformResourceType === providerType);
    return { provider, dependsOn, lifecycle, adopt };
  }

  private addResource(member: Member, { onRead, ...options }: MemberOptions = {}): TerraformResource {
    const { namespace: defaultNamespace, fieldManager } = this.props;
    const meta = this.metaArguments('kubernetes');
    if (isKind(member, '', 'Secret')) return secretFromManifest(this, member.id, member, meta, defaultNamespace);
    const wait = isCrd(member) ? ESTABLISHED : undefined;
    const props = { manifest: member.object, fieldManager, wait, ...meta, ...options };
    const internal = { origin: member.origin, defaultNamespace, onRead };
    return new SafeManifest(this, member.id, withInternalProps(props, internal));
  }

  private addRelease({ id, name, namespace, members }: PlannedRelease): void {
    const meta = this.metaArguments('helm');
    const release = new ObjectsRelease(this, id, {
      ...meta,
      name,
      namespace,
      objects: new Map(members.map((member) => [member.id, member])),
      defaultNamespace: this.props.namespace,
      origin: this.origin,
      kubernetesAlias: (this.metaArguments('kubernetes').provider ?? meta.provider)?.alias ?? '',
      wait: waitsFor(members),
      keepsNamespace: members.some(standsAlone),
    });
    for (const member of members) this.delivered.set(member, release);
  }
}

import { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Rule } from '../check/custom-rule';
import type { Acknowledgement, Origin, Settings } from '../check/input';
import { oncePer } from '../core/once';
import { sharedSymbol } from '../core/shared-symbol';
import type { Target } from '../core/target';
import { DEFAULT_TARGET } from '../providers/versions';
import type { PossibleObject } from '../rules/wiring/other-sources';
import type { Crd } from '../schema/crd';
import type { ConstructOrigin } from './construct-origin';
import type { ObjectPattern, ObjectRef } from '../kubernetes/object-ref';

interface Call<Argument> {
  readonly what: Argument;
  readonly origin: ConstructOrigin;
}

/** What `Checks.of(construct)` was told. */
export interface OwnSettings {
  readonly crds: Crd[];
  readonly acknowledgements: (Acknowledgement & { readonly origin: ConstructOrigin })[];
  readonly rules: Rule[];
  readonly external: PossibleObject[];
  readonly protected: Call<ObjectPattern>[];
  readonly unprotected: ObjectPattern[];
  readonly allowedDeletions: Call<ObjectRef | 'all'>[];
  /** Of a volume from `fromExisting`: the object that something else creates. */
  existing?: object;
  adopt?: true;
  kubernetes?: number;
  cluster?: string;
  audit?: { readonly failOnError: boolean };
}

export type InheritedSettings = Settings & Pick<OwnSettings, 'audit' | 'cluster' | 'kubernetes'>;

const SETTINGS: unique symbol = sharedSymbol('settings') as never;
type Holder = IConstruct & { [SETTINGS]?: OwnSettings };

export function ownSettings(construct: Holder): OwnSettings | undefined {
  return construct[SETTINGS];
}

export function adoptsBelow(scope: IConstruct | undefined): boolean {
  return scope !== undefined && (ownSettings(scope)?.adopt ?? adoptsBelow(scope.node.scope));
}

export function editSettings(construct: Holder): OwnSettings {
  return (construct[SETTINGS] ??= {
    crds: [],
    acknowledgements: [],
    rules: [],
    external: [],
    protected: [],
    unprotected: [],
    allowedDeletions: [],
  });
}

/** Each construct's settings with all that it inherits: lists add up, and otherwise the nearest wins. */
export class SettingsTree {
  constructor(
    private readonly providers: Target['providers'],
    private readonly clusters: {
      withSaved(resource: TerraformResource, settings: InheritedSettings): InheritedSettings;
    },
  ) {}

  of(construct: IConstruct): InheritedSettings {
    const inherited = this.inheritedFrom(construct.node.scope);
    const own = ownSettings(construct);
    if (own === undefined) return inherited;
    return {
      crds: [...own.crds, ...inherited.crds],
      acknowledgements: [...own.acknowledgements, ...inherited.acknowledgements],
      rules: [...inherited.rules, ...own.rules],
      external: own.external.length > 0 ? [...own.external, ...(inherited.external ?? [])] : inherited.external,
      protected: [...own.protected.map(({ what }) => what), ...(inherited.protected ?? [])],
      unprotected: [...own.unprotected, ...(inherited.unprotected ?? [])],
      target: { ...inherited.target, kubernetes: own.kubernetes ?? inherited.target.kubernetes },
      kubernetes: own.kubernetes ?? inherited.kubernetes,
      cluster: own.cluster ?? inherited.cluster,
      audit: own.audit ?? inherited.audit,
    };
  }

  /** An origin for the engine, with the settings of `scope`. */
  originIn(scope: IConstruct, { owner, callSite, locate, propAt }: ConstructOrigin): Origin {
    let settings = this.of(scope);
    if (TerraformResource.isTerraformResource(scope)) settings = this.clusters.withSaved(scope, settings);
    return {
      owner: owner.node.path,
      locate: (path) => (callSite ? callSite.locate(path, locate?.(path)) : locate?.(path)),
      propAt,
      settings,
    };
  }

  private readonly inheritedFrom = oncePer((scope: IConstruct | undefined): InheritedSettings => {
    if (scope !== undefined) return this.of(scope);
    return { crds: [], acknowledgements: [], rules: [], target: { ...DEFAULT_TARGET, providers: this.providers } };
  });
}

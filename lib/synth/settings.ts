import type { IConstruct } from 'constructs';
import type { Crd } from '../schema/crd';
import { NEWEST_MINOR } from '../schema/builtin';
import type { CallSite } from './call-site';
import type { Rule } from '../check/custom-rule';

export interface Acknowledgement {
  readonly rule: string;
  readonly path?: string;
  readonly scope: IConstruct;
  readonly callSite: CallSite;
}

/** What `Checks.of(construct)` was told. */
export interface Settings {
  readonly crds: Crd[];
  readonly acknowledgements: Acknowledgement[];
  readonly rules: Rule[];
  minor?: number;
  audit?: { readonly failOnError: boolean };
}

const SETTINGS = Symbol.for('cdktf-safe-k8s.settings');
type Holder = IConstruct & { [SETTINGS]?: Settings };

const blank = (): Settings => ({ crds: [], acknowledgements: [], rules: [] });

export function ownSettings(construct: Holder): Settings | undefined {
  return construct[SETTINGS];
}

export function editSettings(construct: Holder): Settings {
  return (construct[SETTINGS] ??= blank());
}

export type EffectiveSettings = Readonly<Settings & { minor: number }>;

/** Each construct's settings with all that it inherits: lists add up, and otherwise the nearest wins. */
export class SettingsTree {
  private readonly ofScopes = new Map<IConstruct, EffectiveSettings>();

  of(construct: IConstruct): EffectiveSettings {
    const inherited = this.inheritedFrom(construct.node.scope);
    const own = ownSettings(construct);
    if (own === undefined) return inherited;
    return {
      crds: [...own.crds, ...inherited.crds],
      acknowledgements: [...own.acknowledgements, ...inherited.acknowledgements],
      rules: [...inherited.rules, ...own.rules],
      minor: own.minor ?? inherited.minor,
      audit: own.audit ?? inherited.audit,
    };
  }

  private inheritedFrom(scope: IConstruct | undefined): EffectiveSettings {
    if (scope === undefined) return { ...blank(), minor: NEWEST_MINOR };
    let settings = this.ofScopes.get(scope);
    if (settings === undefined) this.ofScopes.set(scope, (settings = this.of(scope)));
    return settings;
  }
}

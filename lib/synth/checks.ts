import { TerraformStack, Token } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import type { Rule } from '../check/custom-rule';
import { assertArgument, assertOptions } from '../core/arguments';
import { isRecord, type ValueMap } from '../core/value';
import { namedCluster } from '../kubernetes/cluster';
import { parseKind } from '../kubernetes/identity';
import { matches, OBJECT_REF_TYPES, type ObjectRef } from '../kubernetes/object-ref';
import { minorOf } from '../project/saved-cluster';
import { KINDS_WITH_DATA } from '../rules/data-loss/holds-data';
import { noCrdFound } from '../rules/props/rules';
import { readCrd } from '../schema/crd';
import { originOfCall } from './construct-origin';
import { hookStacksAround } from './emit/app-hook';
import { deferFinding, takeOver } from './emit/register';
import type { ChartSource } from './read/chart-crds';
import { loadSources, type ManifestSource } from './read/sources';
import { editSettings, type OwnSettings, ownSettings } from './settings';
import { assertPattern } from './changes/allowed-deletions';

/** Settings for everything below an App, a stack or any construct. Their order among the constructs doesn't matter. */
export class Checks {
  static of(scope: IConstruct): Checks {
    assertArgument(Construct.isConstruct(scope), 'Checks.of takes an App, a stack or another construct', scope);
    return new Checks(scope);
  }

  private constructor(private readonly scope: IConstruct) {}

  private get settings(): OwnSettings {
    // Also where a stack has no safe construct of this version, the settings must apply or be refused.
    if (ownSettings(this.scope) === undefined) hookStacksAround(this.scope);
    return editSettings(this.scope);
  }

  /**
   * CRDs that something else installs, to check custom resources against. Other objects in the sources are ignored.
   * @example Checks.of(app).addCrds({ chart: 'vendor/cert-manager.tgz', values: { crds: { enabled: true } } })
   */
  addCrds(...sources: (ManifestSource | ChartSource)[]): this {
    const origin = originOfCall(this.scope);
    const given = sources.flat().flatMap((source) => {
      const isSource = isRecord(source) && ['path', 'yaml', 'chart', 'kind'].some((key) => key in source);
      assertArgument(isSource, 'addCrds takes { path }, { yaml }, { chart } or objects with a kind', source);
      if ('kind' in source || !('chart' in source)) return [source as ManifestSource];
      const { loadChartCrds } = require('./read/chart-crds') as typeof import('./read/chart-crds');
      this.settings.crds.push(...loadChartCrds(source as object as ChartSource, origin));
      return [];
    });
    const objects = loadSources(given, origin);
    const crds = objects.flatMap(({ object }) => readCrd(object as ValueMap) ?? []);
    if (objects.length > 0 && crds.length === 0) {
      const message = 'None of the objects given to addCrds is a CustomResourceDefinition.';
      deferFinding(origin, { rule: noCrdFound, message, fix: 'give it the files that hold the CRDs.' });
    }
    this.settings.crds.push(...crds);
    return this;
  }

  /** The cluster's version, such as `'1.31'` or `'v1.31.4-eks-2d5f260'`. By default, what `pull --cluster` saved, if anything. */
  targetKubernetes(version: string): this {
    const minor = typeof version === 'string' ? minorOf(version) : NaN;
    if (Number.isNaN(minor))
      throw new Error(`targetKubernetes takes a version such as '1.31', not ${String(version)}.`);
    this.settings.kubernetes = minor;
    return this;
  }

  /**
   * Names the cluster of a stack or a provider. Stacks of one name are checked together, and those of two names never
   * meet. `pull --cluster` saves each cluster under its name. By default the name is the provider's `configContext`, or else `default`.
   * @example `Checks.of(production).targetCluster('production')`
   */
  targetCluster(name: string): this {
    const isLiteral = typeof name === 'string' && name !== '' && !Token.isUnresolved(name);
    assertArgument(isLiteral, 'targetCluster takes a literal name', name);
    this.settings.cluster = name;
    return this;
  }

  /** Accepts the findings of a rule: all of them, or those at or below `path`. `reason` is for whoever reads the code. */
  acknowledge(what: { rule: string; path?: string; reason: string }): this {
    assertOptions('acknowledge', what, { rule: 'string', path: 'string', reason: 'string' });
    if (!what.rule) throw new Error('An acknowledgement needs a rule and a reason.');
    if (!what.reason?.trim()) throw new Error(`The acknowledgement of ${what.rule} needs a reason.`);
    const { rule, path, reason } = what;
    this.settings.acknowledgements.push({ rule, path, reason, origin: originOfCall(this.scope) });
    return this;
  }

  /**
   * Objects that something else creates, so that references to them are not reported. Without a namespace, an object
   * counts in every namespace. A workload may have the pods of any selector in its namespace.
   * @example Checks.of(stack).external({ kind: 'Secret', name: 'registry-login', namespace: 'shop' })
   */
  external(...objects: ObjectRef[]): this {
    const literal = (text?: string): string | undefined => (Token.isUnresolved(text) ? undefined : text);
    const named = objects.flat().map((object) => {
      assertOptions('external', object, OBJECT_REF_TYPES);
      if (!object.kind || !object.name) throw new TypeError('external needs the kind and the name of each object.');
      const cluster = object.cluster === undefined ? undefined : namedCluster(object.cluster);
      return { ...object, cluster, name: literal(object.name), namespace: literal(object.namespace) };
    });
    this.settings.external.push(...named);
    return this;
  }

  /**
   * Lets a protected object be deleted or replaced, whether or not the program still has it. For a release, that
   * includes its objects. With no argument, on a stack or an App, it allows everything there. For one run, set
   * `SAFE_K8S_ALLOW_DELETION` instead.
   * @example Checks.of(stack).allowDeletion({ kind: 'PersistentVolumeClaim', name: 'data', namespace: 'shop' })
   */
  allowDeletion(object?: ObjectRef): this;
  allowDeletion(...given: (ObjectRef | undefined)[]): this {
    // A variable that happens to be undefined must not allow everything.
    for (const object of given) assertPattern('allowDeletion', object, true);
    if (given.length === 0 && this.scope.node.scopes.slice(0, -1).some(TerraformStack.isStack)) {
      throw new Error(
        `allowDeletion() at ${this.scope.node.path} would cover its whole stack, since Terraform doesn't know which ` +
          'construct had an object. Name each object, or call it on the stack.',
      );
    }
    const allowed = given.length === 0 ? (['all'] as const) : given.map((object) => ({ ...(object as ObjectRef) }));
    const origin = originOfCall(this.scope);
    this.settings.allowedDeletions.push(...allowed.map((what) => ({ what, origin })));
    return this;
  }

  /**
   * Protects more than the default: a whole kind, or one object. A plan that would delete or replace it then fails.
   * @example Checks.of(stack).protect({ kind: 'Secret', name: 'signing-key', namespace: 'shop' })
   */
  protect(what: Pick<ObjectRef, 'kind'> & Partial<ObjectRef>): this {
    assertPattern('protect', what, false);
    this.settings.protected.push({ what: { ...what }, origin: originOfCall(this.scope) });
    return this;
  }

  /**
   * Says that a kind of custom resource holds no data, so that deleting one needs no consent.
   * @example Checks.of(app).unprotect({ kind: 'FeatureFlag', group: 'flags.example.com' })
   */
  unprotect(what: { kind: string; group?: string }): this {
    assertOptions('unprotect', what, { kind: 'string', group: 'string' });
    assertPattern('unprotect', what, false);
    const isBuiltin = [...KINDS_WITH_DATA, 'StatefulSet.apps'].map(parseKind).some((id) => matches(what, id));
    const usage = 'unprotect takes a kind of custom resource. For any other, use allowDeletion';
    assertArgument(!isBuiltin, usage, what.kind);
    this.settings.unprotected.push({ ...what });
    return this;
  }

  /**
   * As `adopt: true` on every construct below the scope that doesn't say `adopt: false`.
   * @example Checks.of(new Shop(otherStack, 'shop')).adopt()
   */
  adopt(): this;
  adopt(...given: unknown[]): this {
    assertArgument(given.length === 0, 'adopt takes no argument', given[0]);
    this.settings.adopt = true;
    takeOver(this.scope);
    return this;
  }

  /** A team's own rule. Its findings are reported and acknowledged like any other. */
  addRule(rule: Rule): this {
    const methods = [rule?.check, rule?.checkRelease].filter((method) => method !== undefined);
    const isRule = typeof rule?.id === 'string' && rule.id !== '' && methods.length > 0;
    if (!isRule || methods.some((method) => typeof method !== 'function')) {
      throw new TypeError('A rule needs an id, and check or checkRelease as a function.');
    }
    if (!['error', 'warning'].includes(rule.severity ?? 'error')) {
      throw new TypeError(`The severity of the rule ${rule.id} must be 'error' or 'warning'.`);
    }
    this.settings.rules.push(rule);
    return this;
  }

  /** Also checks the raw provider resources, and changes nothing in them. Without `failOnError` it only warns. */
  audit(options: { failOnError?: boolean } = {}): this {
    assertOptions('audit', options, { failOnError: 'boolean' });
    this.settings.audit = { failOnError: options.failOnError ?? false };
    return this;
  }
}

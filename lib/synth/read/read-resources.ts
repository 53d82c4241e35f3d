import type { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { SILENT } from '../../core/finding';
import { once } from '../../core/once';
import { mergeLayers } from '../../helm/values/merge';
import { describeRelease } from '../../helm/release';
import { describeObject } from '../../kubernetes/identity';
import { checkObject } from '../../check/check-object';
import { helmChecks } from '../../rules/helm/lazy';
import { type Crd, readCrd } from '../../schema/crd';
import { TokenReader } from '../../terraform/tokens/token-reader';
import { type Phase, TokenScope } from '../../terraform/tokens/token-scope';
import { crdsInApp } from './app-crds';
import { runCustomRules } from '../../check/custom-rule';
import { type DeclaredResource, type ExaminedResource, GUARD, isSafeResource } from '../safe-resource';
import { FindingCollector } from '../../check/finding-collector';
import { providerAliasOf, repetitionOf } from '../../terraform/internals/meta-arguments';
import { ResourceReader } from './resource-reader';
import { SettingsTree } from '../settings';

/** Takes resources one at a time through read, normalise and check. It changes nothing. */
export class Examiner {
  readonly settings = new SettingsTree();
  readonly ledger = new FindingCollector(this.settings);
  readonly scope: TokenScope;

  constructor(stack: TerraformStack, phase: Phase) {
    this.scope = new TokenScope(stack, phase);
  }

  /** Reads the safe resources among these constructs, and so resolves their tokens. */
  declare(constructs: readonly IConstruct[]): DeclaredResource[] {
    return constructs.filter(isSafeResource).map((resource) => {
      const { origin, declare, cluster } = resource[GUARD];
      const reading = new ResourceReader(resource, origin, this.scopeFor(resource), this.ledger);
      return { reading, cluster, declaration: declare(reading) };
    });
  }

  check(declared: readonly DeclaredResource[]): ExaminedResource[] {
    const crds = once((): Crd[] => [
      ...declared.flatMap(
        ({ declaration }) => declaration.objects?.flatMap(({ object }) => readCrd(object) ?? []) ?? [],
      ),
      ...crdsInApp(this.scope.stack, new Set(declared.map(({ reading }) => reading.resource))),
    ]);
    return declared.map((resource) => this.checkResource(resource, crds));
  }

  private scopeFor({ forEach }: TerraformResource): TokenScope {
    if (forEach === undefined) return this.scope;
    const iterated = (forEach as unknown as { _getForEachExpression(): unknown })._getForEachExpression();
    return this.scope.iterating(new TokenReader(this.scope, SILENT).read(iterated));
  }

  private checkResource(declared: DeclaredResource, crds: () => Crd[]): ExaminedResource {
    const { reading, declaration } = declared;
    const { resource, place } = reading;
    const { minor, rules, crds: added } = this.settings.of(resource);
    const knownCrds = once(() => [...crds(), ...added]);
    const cluster = declared.cluster ?? providerAliasOf(resource);
    const conditional = repetitionOf(resource) !== undefined;
    const construct = place.origin.owner.node.path;

    const subjects = (declaration.objects ?? []).map((object) => {
      const subject = checkObject(object, { cluster, conditional, construct, minor, knownCrds });
      object.place.subject = () => describeObject(subject.identity);
      runCustomRules(rules, 'check', subject.normalised, construct, object.reporter);
      return subject;
    });
    const release = declaration.release && { ...declaration.release, cluster, conditional, construct, reporter: place };
    if (release) {
      place.subject = () => describeRelease(release);
      helmChecks().checkRelease(release);
      const values = mergeLayers(release.layers.flatMap((layer) => (layer.sensitive ? [] : [layer.values])));
      runCustomRules(rules, 'checkRelease', { ...release.props, values }, construct, place);
    }
    return { reading, cluster, subjects, release, emission: declaration.finish(subjects) };
  }
}

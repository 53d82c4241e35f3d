import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Finding, Unchecked } from '../core/finding';
import { once } from '../core/once';
import { mergeLayers } from '../helm/merge';
import { describeObject } from '../kubernetes/identity';
import { checkAcrossObjects } from '../rules/across-objects';
import { checkObject } from '../rules/check-object';
import { checkAcrossReleases, checkRelease, type ReleaseSubject } from '../rules/helm';
import { checkPlanOrder } from '../rules/provider';
import type { Subject } from '../rules/subject';
import { type Crd, readCrd } from '../schema/crd';
import { type Phase, TokenScope } from '../terraform/token-scope';
import { reportUnusedAcknowledgements } from './acknowledgements';
import { checkAddresses } from './addresses';
import { crdsInApp } from './app-crds';
import { runCustomRules } from './custom-rule';
import { type Declaration, type Emission, GUARD, type Guard, isGuarded, type Noted, NOTES } from './declaration';
import { Ledger } from './ledger';
import { orderResources } from './order';
import { Reading } from './reading';
import { SettingsTree } from './settings';
import { constructsOf } from './stack-tree';

interface DeclaredResource {
  readonly reading: Reading;
  readonly guard: Guard;
  readonly declaration: Declaration;
}

/** One resource, read and checked. */
export interface ExaminedResource {
  readonly reading: Reading;
  readonly cluster: string;
  readonly subjects: readonly Subject[];
  readonly release?: ReleaseSubject;
  readonly emission: Emission;
}

export interface Examination {
  readonly findings: Finding[];
  readonly unchecked: Unchecked[];
  /** The safe resources, in the order of the tree. */
  readonly resources: readonly ExaminedResource[];
}

/** One pass over a stack: read, normalise, check. It changes nothing. */
export class Examiner {
  private readonly settings = new SettingsTree();
  private readonly ledger = new Ledger(this.settings);
  private readonly scope: TokenScope;

  constructor(
    private readonly stack: TerraformStack,
    phase: Phase,
  ) {
    this.scope = new TokenScope(stack, phase);
  }

  /** Reads the safe resources among these constructs, and so resolves their tokens. */
  declare(constructs: readonly IConstruct[]): DeclaredResource[] {
    return constructs.filter(isGuarded).map((resource) => {
      const guard = resource[GUARD];
      const reading = new Reading(resource, guard.origin, this.scope, this.ledger);
      return { reading, guard, declaration: guard.declare(reading) };
    });
  }

  /** Runs the checks that look at one resource at a time. */
  check(declared: readonly DeclaredResource[]): ExaminedResource[] {
    const crds = once((): Crd[] => [
      ...declared.flatMap(
        ({ declaration }) => declaration.objects?.flatMap(({ object }) => readCrd(object) ?? []) ?? [],
      ),
      ...crdsInApp(this.stack, new Set(declared.map(({ reading }) => reading.resource))),
    ]);
    return declared.map((resource) => this.checkResource(resource, crds));
  }

  examine(): Examination {
    const constructs = constructsOf(this.stack);
    const resources = this.checkAll(constructs);
    const findings = this.ledger.drain();
    reportUnusedAcknowledgements(this.stack, constructs, this.ledger, (other) => {
      const examiner = new Examiner(other, 'final');
      examiner.checkAll(constructsOf(other));
      examiner.ledger.drain();
      return examiner.ledger.used;
    });
    return { findings: [...findings, ...this.ledger.drain()], unchecked: this.ledger.unchecked, resources };
  }

  private checkAll(constructs: readonly IConstruct[]): ExaminedResource[] {
    this.reportNotes([...this.stack.node.scopes.slice(0, -1), ...constructs]);
    const resources = this.check(this.declare(constructs));
    const subjects = resources.flatMap((resource) => resource.subjects);
    checkAcrossObjects(subjects);
    checkPlanOrder(subjects);
    checkAcrossReleases(resources.flatMap((resource) => resource.release ?? []));
    checkAddresses(
      constructs,
      resources.map((resource) => resource.reading),
    );
    orderResources(resources);
    return resources;
  }

  private reportNotes(constructs: readonly Noted[]): void {
    for (const construct of constructs) {
      for (const { origin, note } of construct[NOTES] ?? []) this.ledger.place(construct, origin).note(note);
    }
  }

  private checkResource({ reading, guard, declaration }: DeclaredResource, crds: () => Crd[]): ExaminedResource {
    const { resource, place } = reading;
    const { minor, rules, crds: added } = this.settings.of(resource);
    const knownCrds = once(() => [...crds(), ...added]);
    const cluster = guard.cluster ?? resource.provider?.alias ?? '';
    const conditional = resource.count !== undefined || resource.forEach !== undefined;
    const construct = guard.origin.owner.node.path;

    const subjects = (declaration.objects ?? []).map((declared) => {
      const subject = checkObject(declared, { cluster, conditional, construct, minor, knownCrds });
      declared.place.subject = () => describeObject(subject.identity);
      runCustomRules(rules, 'check', subject.normalised, construct, declared.reporter);
      return subject;
    });
    const release = declaration.release && { ...declaration.release, cluster, conditional, construct, reporter: place };
    if (release) {
      checkRelease(release);
      const values = mergeLayers(release.layers.flatMap((layer) => (layer.sensitive ? [] : [layer.values])));
      runCustomRules(rules, 'checkRelease', { ...release.props, values }, construct, place);
    }
    return { reading, cluster, subjects, release, emission: declaration.finish(subjects) };
  }
}

/** Reads and checks a stack as it stands, without running its Aspects. */
export function examine(stack: TerraformStack): Examination {
  return new Examiner(stack, 'final').examine();
}

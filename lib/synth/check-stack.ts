import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { type Finding, mapPaths, SILENT, type Unchecked } from '../core/finding';
import { checkAcrossObjects } from '../rules/wiring';
import type { CheckedRelease } from '../rules/helm';
import { helmChecks } from '../rules/helm/lazy';
import { checkPlanOrder } from '../rules/providers';
import { type Phase, TokenScope } from '../terraform/tokens/token-scope';
import { reportUnusedAcknowledgements } from './acknowledgements';
import { checkAddresses } from './emit/resource-address';
import { type ExaminedResource, type Noted, NOTES } from './safe-resource';
import { Examiner } from './read/read-resources';
import { providerAliasOf } from '../terraform/internals/meta-arguments';
import { orderResources } from './emit/order';
import { type RawPrerequisite, rawPrerequisites } from './read/raw-prerequisites';
import { ownSettings } from './settings';
import { constructsOf } from './stack-tree';

export type { ExaminedResource } from './safe-resource';

export interface Examination {
  readonly findings: Finding[];
  readonly unchecked: Unchecked[];
  /** The safe resources, in the order of the tree. */
  readonly resources: readonly ExaminedResource[];
}

/** The release behind viaHelm, as far as it can clash with another. */
function releaseOfObjects({ reading: { resource, place }, emission }: ExaminedResource): CheckedRelease | never[] {
  if (resource.terraformResourceType !== 'helm_release') return [];
  const where = { cluster: providerAliasOf(resource), conditional: false, construct: place.origin.owner.node.path };
  return {
    ...where,
    props: emission.attributes,
    layers: [],
    reporter: mapPaths(place, (path) => ['viaHelm', ...path]),
  };
}

function checkTogether(resources: readonly ExaminedResource[], raw: readonly RawPrerequisite[]): void {
  const subjects = resources.flatMap((resource) => resource.subjects);
  checkAcrossObjects(subjects);
  checkPlanOrder(subjects, raw);
  const releases = resources.flatMap((resource) => resource.release ?? releaseOfObjects(resource));
  if (releases.length > 1) helmChecks().checkAcrossReleases(releases);
}

/** For others to be checked against, with nothing more reported of it. */
function silenced(resource: ExaminedResource): ExaminedResource {
  return {
    ...resource,
    subjects: resource.subjects.map((subject) => ({ ...subject, context: { ...subject.context, reporter: SILENT } })),
    release: resource.release && { ...resource.release, reporter: SILENT },
  };
}

function checkStack(examiner: Examiner, constructs: readonly IConstruct[]): ExaminedResource[] {
  const { ledger, settings, scope } = examiner;
  const noted: Noted[] = [...scope.stack.node.scopes.slice(0, -1), ...constructs];
  for (const construct of noted) {
    for (const { origin, note } of construct[NOTES] ?? []) ledger.place(construct, origin).note(note);
  }
  const resources = examiner.check(examiner.declare(constructs));
  const raw = resources.length > 0 ? rawPrerequisites(constructs) : [];
  checkTogether(resources, raw);
  orderResources(resources, raw);
  checkAddresses(
    constructs,
    resources.map((resource) => resource.reading),
  );

  if (noted.every((construct) => ownSettings(construct)?.audit === undefined)) return resources;

  const { declareAudited } = require('./audit') as typeof import('./audit');
  // An audit must leave the output as it is: it links no stacks, and raises no error in a safe resource.
  const audited = declareAudited(constructs, new TokenScope(scope.stack, 'final'), settings, ledger);
  if (audited.length > 0) checkTogether([...resources.map(silenced), ...examiner.check(audited)], []);
  return resources;
}

/** Reads and checks a stack as it stands, without running its Aspects. */
export function examine(stack: TerraformStack, phase: Phase = 'final'): Examination {
  const examiner = new Examiner(stack, phase);
  const { ledger } = examiner;
  const constructs = constructsOf(stack);
  const resources = checkStack(examiner, constructs);
  const findings = ledger.drain();
  reportUnusedAcknowledgements(stack, constructs, ledger, (otherStack) => {
    const other = new Examiner(otherStack, 'final');
    checkStack(other, constructsOf(otherStack));
    other.ledger.drain();
    return other.ledger.used;
  });
  return { findings: [...findings, ...ledger.drain()], unchecked: ledger.unchecked, resources };
}

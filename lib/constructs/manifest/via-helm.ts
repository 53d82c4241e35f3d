import { shortHash } from '../../core/digest';
import { groupOf, isCrd, isKind } from '../../kubernetes/identity';
import { isBuiltinGroup } from '../../kubernetes/kind';
import type { ObjectNamer } from './object-ids';
import type { Member } from './set-members';

/** Delivers objects in a Helm release, which needs no CRD at plan time. It changes who owns them. */
export interface ViaHelm {
  /** The release's name. */
  readonly name: string;
  /** Where Helm keeps its record. @defaultValue the set's namespace, or else `default` */
  readonly namespace?: string;
  /** With `'all'`, a plan needs no cluster either. @defaultValue 'custom' */
  readonly objects?: 'custom' | 'all';
}

/** One of the releases that a set's objects are shared out among. */
export interface PlannedRelease {
  readonly id: string;
  readonly name: string;
  readonly namespace: string;
  readonly members: readonly Member[];
}

// Helm's limit of 53, less a dash and a hash.
const LONGEST_NAME_STEM = 44;

export const standsAlone = (member: Member): boolean => isCrd(member) || isKind(member, '', 'Namespace');

/**
 * Helm needs a release's namespace and kinds to exist before it starts, and holds only so much. So each Namespace
 * and CRD has a release to itself, which no edit to another object can move it out of.
 */
export function planReleases(
  members: readonly Member[],
  name: string,
  namespace: string,
  namer: ObjectNamer,
): PlannedRelease[] {
  const stem = namer.textOf(name) === name ? name.slice(0, LONGEST_NAME_STEM).replace(/[.-]+$/, '') : name;
  const alone = members.filter(standsAlone).map((member) => ({
    id: member.id,
    name: `${stem}-${shortHash(member.id)}`,
    // The record of a Namespace can't be kept inside it.
    namespace: !isCrd(member) && member.name === namer.textOf(namespace) ? 'default' : namespace,
    members: [member],
  }));
  const rest = members.filter((member) => !standsAlone(member));
  return rest.length > 0 ? [...alone, { id: 'release', name, namespace, members: rest }] : alone;
}

/** The kinds whose readiness Helm waits for, with `wait`. */
const AWAITED = /^(Pod|Service|PersistentVolumeClaim|Deployment|ReplicationController|(Stateful|Daemon|Replica)Set)$/;

/**
 * Helm has one `wait` for installs and uninstalls. With it, the operator of a custom resource stays until that is gone.
 * It is left off where it would make an apply wait for pods.
 */
export function waitsFor(members: readonly Member[]): boolean {
  const isBuiltin = ({ object }: Member): boolean => isBuiltinGroup(groupOf(String(object.apiVersion)));
  const builtin = members.filter(isBuiltin);
  const hasCustom = builtin.length < members.length;
  return members.some(isCrd) || (hasCustom && !builtin.some(({ object }) => AWAITED.test(String(object.kind))));
}

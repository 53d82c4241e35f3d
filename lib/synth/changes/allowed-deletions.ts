/** Reads the user's consent, from `allowDeletion` and from the environment. */
import type { TerraformStack } from 'cdktf';
import type { AllowedDeletions } from '../../changes/stack';
import { assertArgument, assertOptions } from '../../core/arguments';
import { OBJECT_REF_TYPES, type ObjectPattern, type ObjectRef } from '../../kubernetes/object-ref';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import { type OwnSettings, ownSettings } from '../settings';
import { constructsOf } from '../stack-tree';

export const CONSENT_VARIABLE = 'SAFE_K8S_ALLOW_DELETION';
const KIND = /^[A-Za-z][A-Za-z0-9-]*$/;
/** `Kind.group/namespace/name@cluster`, of which the kind and the name are needed. */
const ENTRY = /^([A-Za-z][A-Za-z0-9-]*)(?:\.([a-z0-9.-]*))?\/(?:([^/@]*)\/)?([^/@]+)(?:@(.+))?$/;

export function assertPattern(caller: string, given: ObjectPattern | undefined, needsName: boolean): void {
  assertOptions(caller, given, OBJECT_REF_TYPES);
  const { kind, name, namespace } = given as ObjectPattern;
  assertArgument(KIND.test(kind ?? ''), `${caller} takes a kind as manifests spell it, such as 'Namespace'`, kind);
  assertArgument(needsName ? Boolean(name) : name !== '', `${caller} takes the name of the object`, name);
  if ([name, namespace].some((text) => text !== undefined && mayHoldMarker(text))) {
    throw new TypeError(`${caller} takes no token. Write the name and the namespace as the plan shows them.`);
  }
}

export function allowedByEnvironment(): (ObjectRef | 'all')[] {
  const entries = (process.env[CONSENT_VARIABLE] ?? '').split(/[\s,]+/).filter((entry) => entry !== '');
  return entries.map((entry) => {
    if (entry === 'all') return entry;
    const [, kind, group, namespace, name, cluster] = ENTRY.exec(entry) ?? [];
    if (kind && name) return { kind, group, name, namespace: namespace || undefined, cluster };
    throw new Error(
      `${CONSENT_VARIABLE} takes "all", or a list such as "Namespace/shop,PersistentVolumeClaim/shop/data", not "${entry}".`,
    );
  });
}

/** The calls of `allowDeletion` above a stack and in it. One in it counts for all of it, since the object may have gone. */
export function allowDeletionCallsFor(stack: TerraformStack): OwnSettings['allowedDeletions'] {
  const inAndAbove = [...stack.node.scopes.slice(0, -1), ...constructsOf(stack)];
  return inAndAbove.flatMap((construct) => ownSettings(construct)?.allowedDeletions ?? []);
}

export function allowedIn(stack: TerraformStack): AllowedDeletions {
  const [called, byEnvironment] = [allowDeletionCallsFor(stack).map(({ what }) => what), allowedByEnvironment()];
  const all = called.includes('all') ? 'stack' : byEnvironment.includes('all') ? 'app' : undefined;
  return { all, objects: [...called, ...byEnvironment].filter((what) => what !== 'all') };
}

import type { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Value, ValueMap } from '../core/value';
import type { ReleaseSpec } from '../helm/release';
import type { DeclaredObject } from '../check/check-object';
import type { CheckedRelease } from '../rules/helm';
import type { CheckedObject } from '../rules/checked-object';
import type { DeferredFinding, Origin, ScopedReporter } from '../check/finding-collector';
import type { ResourceReader } from './read/resource-reader';

/** What a resource emits. */
export interface Emission {
  /** The provider's attributes, by their Terraform names. */
  readonly attributes: ValueMap;
  /** The resource is replaced when this changes. */
  readonly replaceOn?: Value;
}

/** What a resource holds, read into plain data. */
export interface Declaration {
  readonly objects?: readonly (DeclaredObject & { readonly place: ScopedReporter })[];
  readonly release?: ReleaseSpec;
  /** Runs the resource's own checks on its checked objects, and says what to emit. It must cope with invalid ones. */
  finish(subjects: readonly CheckedObject[]): Emission;
}

/** How the gate gets at a safe resource. */
export interface Guard {
  readonly origin: Origin;
  readonly declare: (reading: ResourceReader) => Declaration;
  /** Its objects as the user gave them, for other stacks to find CRDs among. */
  readonly objects?: () => readonly unknown[];
  /** The alias of the Kubernetes provider for its cluster, where its own provider is not that one. */
  readonly cluster?: string;
}

export interface DeclaredResource {
  readonly reading: ResourceReader;
  readonly declaration: Declaration;
  readonly cluster?: string;
}

/** One resource, read and checked. */
export interface ExaminedResource {
  readonly reading: ResourceReader;
  readonly cluster: string;
  readonly subjects: readonly CheckedObject[];
  readonly release?: CheckedRelease;
  readonly emission: Emission;
}

export const GUARD = Symbol.for('cdktf-safe-k8s.guard');
export const NOTES = Symbol.for('cdktf-safe-k8s.notes');

export type Guarded = TerraformResource & { [GUARD]: Guard };
export type Noted = IConstruct & { [NOTES]?: { origin: Origin; note: DeferredFinding }[] };

export function isSafeResource(construct: IConstruct): construct is Guarded {
  return GUARD in construct;
}

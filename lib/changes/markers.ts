/**
 * A protected object's key stays the same when only its resource's address changes, as when a construct with a token
 * in its name is renamed. So each such address has a marker, whose random id is in the object's fingerprint. The id
 * changes with the address, unless a `moved` block carries the marker along.
 */
import { toHcl } from '../core/hcl';
import type { Part } from '../core/unknown';
import { expression } from '../terraform/encode/blocks';
import { addressBeside } from './addresses';
import { forEachIn, local } from './blocks';
import type { Chain, Move } from './moves';
import { type ChangePlan, NO_CHANGES } from './plan';

/** One block for all, since each instance of a list stores the name of every block that the list refers to. */
const MARKERS = 'terraform_data.address';
const IDS = 'safe_k8s_address_ids';

const markerOf = (address: string): string => `${MARKERS}[${toHcl(address)}]`;
/** Where states of version 0.2 have it. */
const formerMarkerOf = (address: string): string => addressBeside(address, 'address');

export const markerId = (address: string): readonly Part[] => expression(`local.${IDS}[${toHcl(address)}]`).parts;

/** Takes the addresses at which the state may hold each marked resource. */
export function markersFor(chains: readonly Chain[]): ChangePlan {
  if (chains.length === 0) return NO_CHANGES;
  const present = (chain: Chain): string => chain.at(-1) as string;
  return {
    blocks: [
      ...forEachIn(MARKERS, Object.fromEntries(chains.map((chain) => [present(chain), '']))),
      local(IDS, expression(`{for address, marker in ${MARKERS} : address => marker.id}`)),
    ],
    chains: chains.map((chain) => [formerMarkerOf(present(chain)), ...chain.map(markerOf)]),
  };
}

/** What carries a marker along with one of the user's moves. */
export const markerMoves = ({ from, to }: Move): Move[] => [
  { from: formerMarkerOf(from), to: markerOf(from) },
  { from: markerOf(from), to: markerOf(to) },
];

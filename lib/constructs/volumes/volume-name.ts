import { shortHash } from '../../core/digest';
import { DNS_LABEL } from '../../kubernetes/formats/names';
import { mayHoldMarker } from '../../terraform/tokens/markers';

const LONGEST_NAME_STEM = 54;

/** A ConfigMap's name may have dots and 253 characters, or be a token. A volume's may not. */
export function volumeNameFor(name: string, constructPath: string): string {
  if (DNS_LABEL.test(name)) return name;
  const source = mayHoldMarker(name) ? constructPath : name;
  const stem = source
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, LONGEST_NAME_STEM)
    .replace(/^-|-$/g, '');
  return `${stem || 'volume'}-${shortHash(source)}`;
}

import type { TerraformResource } from 'cdktf';
import { SILENT } from '../../core/finding';
import { isUnknownKey } from '../../core/unknown';
import { isMap } from '../../core/value';
import { fileLeftOut } from '../../rules/props/rules';
import { isSafeResource, SAFE_RESOURCE, type SafeResource } from '../../synth/safe-resource';
import { DATA_ATTRIBUTES } from '../secret/current-data';

/** For a volume that lists these keys as its items, and so mounts no other. */
export function refuseOtherKeys(resource: TerraformResource, keys: ReadonlySet<string>): void {
  if (!isSafeResource(resource)) return;
  const safe = resource[SAFE_RESOURCE];
  const read: SafeResource['read'] = (reader) => {
    const input = safe.read(reader);
    const known = new Set([...keys].map((key) => reader.read(key, [], SILENT)));
    const stored = DATA_ATTRIBUTES.map((name) => input.attributes[name]).flatMap((map) =>
      isMap(map) ? Object.keys(map) : [],
    );
    for (const key of stored.filter((key) => !known.has(key) && !isUnknownKey(key))) {
      const message = 'This key was added after the volume listed its files as items, so no pod would get it.';
      reader.reporter.report(fileLeftOut, ['data', key], message, "give it in the volume's files.", {
        severity: 'error',
      });
    }
    return input;
  };
  resource[SAFE_RESOURCE] = { ...safe, read };
}

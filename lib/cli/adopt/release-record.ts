import { applyEdits, modify } from 'jsonc-parser';
import { gunzipSync, gzipSync } from 'node:zlib';
import { isMap, type Value } from '../../core/value';
import { groupOf, identify } from '../../kubernetes/identity';
import { listItems } from '../../kubernetes/list';
import type { ReleaseName } from '../../project/app-report';
import { parseYaml } from '../../yaml';
import { writeYaml } from '../../yaml/write';

export interface ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** The Secret that holds a record, or with `HELM_DRIVER=configmap` the ConfigMap. */
export interface StoredRecord {
  readonly kind: string;
  readonly metadata: { readonly namespace: string; readonly labels: { readonly name: string } };
  readonly data: { readonly release: string };
}

/** The records that Helm goes by at its next upgrade or uninstall. */
export const CURRENT_RECORDS = 'owner=helm,status notin (superseded,uninstalled)';

/**
 * One revision of a release, as Helm stores it. Helm deletes what the record's manifest lists and the next doesn't.
 * `helm.sh/resource-policy: keep` on the live object would stop an upgrade from that, but not an uninstall.
 */
export class ReleaseRecord implements ReleaseName {
  readonly name: string;
  readonly namespace: string;
  private readonly json: string;
  private readonly documents: { readonly text: string; readonly objects: readonly Value[]; left: Value[] }[];

  constructor(private readonly stored: StoredRecord) {
    this.name = stored.metadata.labels.name;
    this.namespace = stored.metadata.namespace;
    const packed = stored.kind === 'Secret' ? atob(stored.data.release) : stored.data.release;
    this.json = gunzipSync(Buffer.from(packed, 'base64')).toString();
    const { manifest = '' } = JSON.parse(this.json) as { manifest?: string };
    this.documents = manifest.split(/^(?=---\s)/m).map((text) => {
      const values = parseYaml(text, this.name, 'helm').documents.map(({ value }) => value);
      const objects = values.flatMap((value) => listItems(value)?.map(({ item }) => item as Value) ?? [value]);
      return { text, objects, left: objects };
    });
  }

  /** Takes an object out of this copy of the record, and gives whether it was there. */
  remove({ apiVersion, kind, metadata }: ObjectName): boolean {
    const isIt = (object: Value): boolean => {
      const listed = identify(isMap(object) ? object : {});
      const isHere = metadata.namespace === undefined || metadata.namespace === (listed.namespace ?? this.namespace);
      return listed.kind === kind && listed.name === metadata.name && listed.group === groupOf(apiVersion) && isHere;
    };
    const holding = this.documents.filter(({ left }) => left.some(isIt));
    for (const document of holding) document.left = document.left.filter((object) => !isIt(object));
    return holding.length > 0;
  }

  /** What to store, without the removed objects. */
  toStored(): StoredRecord {
    const manifest = this.documents.flatMap(({ text, objects, left }) =>
      left === objects ? text : left.map((object) => `---\n${writeYaml(object)}`),
    );
    // An edit in place keeps the rest to the digit, such as large numbers among the values.
    const json = applyEdits(this.json, modify(this.json, ['manifest'], manifest.join(''), {}));
    const [{ kind, data }, packed] = [this.stored, gzipSync(json).toString('base64')];
    return { ...this.stored, data: { ...data, release: kind === 'Secret' ? btoa(packed) : packed } };
  }
}

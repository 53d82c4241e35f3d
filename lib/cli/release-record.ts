import { applyEdits, modify } from 'jsonc-parser';
import { gunzipSync, gzipSync } from 'node:zlib';
import { once } from '../core/once';
import { without } from '../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../core/value';
import { marksOf } from '../helm/marks';
import { mergeLayers } from '../helm/values/merge';
import { identify, objectKey } from '../kubernetes/identity';
import { listItems } from '../kubernetes/list';
import type { ReleaseName } from '../project/app-report';
import { parseYaml } from '../yaml';
import { writeYaml } from '../yaml/write';
import { CommandError } from './command-error';
import type { Kubectl, LiveObject, NamedObject } from './kubectl';

interface StoredFile {
  readonly name: string;
  /** In base64. */
  readonly data?: string;
}

/** What Helm stores of a revision, as far as the commands read it. */
interface Content {
  readonly manifest?: string;
  readonly config?: ValueMap;
  readonly chart?: {
    readonly metadata?: { readonly version?: string };
    readonly values?: ValueMap;
    readonly templates?: readonly StoredFile[];
    readonly files?: readonly StoredFile[];
  };
  readonly info?: { readonly description?: string; readonly last_deployed?: string };
}

type Edit = [path: string[], value: string];

const OUTDATED = 'outdated';

/** Leaves out the revisions that only a rollback reads. */
export const NOT_SUPERSEDED = 'status!=superseded';

/** That of a `helm_release` with these attributes. */
export const releaseOf = ({ name, namespace }: ValueMap): ReleaseName => ({
  name: String(name),
  namespace: String(namespace ?? 'default'),
});
export const releaseKey = ({ namespace, name }: ReleaseName): string => `${namespace}/${name}`;
export const describeRelease = (release: ReleaseName): string => `the release ${releaseKey(release)}`;

/** A rendered object as Helm sends it. `namespace` is undefined for a kind that has none. */
export function asHelmSends(object: ValueMap, release: ReleaseName, namespace: Value | undefined): ValueMap {
  const written = without(object.metadata as ValueMap, 'namespace');
  return { ...object, metadata: mergeLayers([written, namespace ? { namespace } : {}, marksOf(release)]) };
}

function objectsIn(document: string, release: string): ValueMap[] {
  const values = parseYaml(document, release, 'helm').documents.map(({ value }) => value);
  return values.flatMap((value) => listItems(value)?.map(({ item }) => item as Value) ?? [value]).filter(isMap);
}

/**
 * One revision of a release, as Helm stores it. Helm deletes what the record's manifest lists and the next doesn't.
 * `helm.sh/resource-policy: keep` on the live object would stop an upgrade from that, but not an uninstall.
 */
export class ReleaseRecord implements ReleaseName {
  readonly name: string;
  readonly namespace: string;
  readonly revision: number;
  /** Such as `deployed`, `failed` or `pending-upgrade`. */
  status: string;
  /** The helm command made this revision, and not the provider. */
  readonly isByHand: boolean;

  private readonly json = once(() => {
    const text = String(valueAt(this.stored, 'data', 'release'));
    try {
      return gunzipSync(Buffer.from(this.stored.kind === 'Secret' ? atob(text) : text, 'base64')).toString();
    } catch {
      throw new CommandError(
        `Revision ${this.revision} of ${describeRelease(this)} is damaged. Helm can't read it either.`,
      );
    }
  });
  readonly content = once(() => JSON.parse(this.json()) as Content);
  /** `left` is what `remove` has left of a document that it has changed. */
  private readonly documents = once(() =>
    (this.content().manifest ?? '').split(/^(?=---\s)/m).map((text) => ({
      text,
      objects: once(() => objectsIn(text, this.name)),
      left: undefined as ValueMap[] | undefined,
    })),
  );
  private readonly edits: Edit[] = [];

  /** @param stored The Secret that holds it, or with `HELM_DRIVER=configmap` the ConfigMap. */
  constructor(private readonly stored: LiveObject) {
    const { namespace = '', labels = {}, managedFields = [] } = stored.metadata;
    this.name = labels.name ?? '';
    this.namespace = namespace;
    this.revision = Number(labels.version);
    this.status = labels.status ?? '';
    const maker = managedFields.find(({ fieldsV1 }) => valueAt(fieldsV1, 'f:metadata', 'f:labels', 'f:owner'));
    this.isByHand = /^helm(\.exe)?$/i.test(maker?.manager ?? '');
  }

  /** Without its hooks. */
  get objects(): ValueMap[] {
    return this.documents().flatMap(({ objects, left }) => left ?? objects());
  }

  /** The text of its chart. Of a subchart, Helm stores only the names of the templates that it rendered. */
  get chartTexts(): string[] {
    const { metadata, values, templates, files } = this.content().chart ?? {};
    const stored = [...(templates ?? []), ...(files ?? [])];
    return [
      writeYaml({ metadata: { ...metadata }, values: values ?? null }),
      ...(this.content().manifest?.match(/^# Source: .*/gm) ?? []),
      ...stored.flatMap(({ name, data }) => [name, Buffer.from(data ?? '', 'base64').toString()]),
    ];
  }

  /** Takes an object out of this copy of the record, and gives whether it was there. */
  remove(id: NamedObject): boolean {
    const isIt = (object: ValueMap): boolean => {
      const listed = identify(object);
      const namespace = id.namespace && (listed.namespace ?? this.namespace);
      return objectKey({ ...listed, namespace }) === objectKey(id);
    };
    // Few documents need to be parsed.
    const holding = this.documents().filter(
      ({ text, objects, left }) => text.includes(id.kind) && (left ?? objects()).some(isIt),
    );
    for (const document of holding) document.left = (document.left ?? document.objects()).filter((each) => !isIt(each));
    return holding.length > 0;
  }

  /** `markOutdated` has been here, and Terraform has not yet applied. */
  get isOutdated(): boolean {
    return this.chartVersion.endsWith(OUTDATED);
  }

  private get chartVersion(): string {
    return this.content().chart?.metadata?.version ?? '';
  }

  /**
   * Has the next apply upgrade the release. The provider plans that for another chart version, so this one gets a
   * suffix. It would for a failed release too, but then fails its own apply with "inconsistent result".
   */
  markOutdated(): void {
    const { chartVersion } = this;
    this.edits.push([
      ['chart', 'metadata', 'version'],
      `${chartVersion}${chartVersion.includes('+') ? '.' : '+'}${OUTDATED}`,
    ]);
    // Helm refuses to upgrade a pending release.
    if (this.status.startsWith('pending-')) this.edits.push([['info', 'status'], (this.status = 'failed')]);
  }

  /** The merge patch that stores this copy. The server refuses it if Helm has written the record since it was read. */
  toPatch(): { metadata: object; data: { release: string } } {
    const manifest = this.documents().flatMap(
      ({ text, left }) => left?.map((each) => `---\n${writeYaml(each)}`) ?? text,
    );
    const edits: Edit[] = [[['manifest'], manifest.join('')], ...this.edits];
    // An edit in place keeps the rest to the digit, such as large numbers among the values.
    const json = edits.reduce((text, [at, value]) => applyEdits(text, modify(text, at, value, {})), this.json());
    const packed = gzipSync(json).toString('base64');
    return {
      metadata: { resourceVersion: this.stored.metadata.resourceVersion, labels: { status: this.status } },
      data: { release: this.stored.kind === 'Secret' ? btoa(packed) : packed },
    };
  }

  async save(kubectl: Kubectl): Promise<void> {
    await kubectl.patch(this.stored, this.toPatch());
  }
}

/** The records of one release, of one namespace, or of the cluster, oldest first. `selector` narrows them by label. */
export async function readRecords(
  kubectl: Kubectl,
  { name, namespace }: Partial<ReleaseName>,
  selector?: string,
): Promise<ReleaseRecord[]> {
  const stored = await kubectl.objects<LiveObject>([
    'secrets,configmaps',
    '--show-managed-fields',
    namespace === undefined ? '--all-namespaces' : `--namespace=${namespace}`,
    `--selector=${['owner=helm', name && `name=${name}`, selector].filter(Boolean).join()}`,
  ]);
  // Anything may have the label.
  const isRecord = ({ metadata: { name, labels } }: LiveObject): boolean =>
    name === `sh.helm.release.v1.${labels?.name}.v${labels?.version}`;
  return stored
    .filter(isRecord)
    .map((each) => new ReleaseRecord(each))
    .sort((a, b) => a.revision - b.revision);
}

import type { IResolvable, TerraformMetaArguments, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { assertArgument, assertOptions } from '../../core/arguments';
import { digest } from '../../core/digest';
import type { Locator } from '../../core/finding';
import { suggestOneOf } from '../../core/suggest';
import type { Unknown } from '../../core/unknown';
import { quote } from '../../core/value';
import type { FileMode } from '../../kubernetes/formats/file-mode';
import { type ConstructOrigin, originOfCall } from '../../synth/construct-origin';
import { withGroupedDependencies } from '../../synth/dependency-group';
import { safeResourceOf } from '../../synth/safe-resource';
import { withoutCreationTraces } from '../../terraform/internals/creation-traces';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import { ownToken } from '../../terraform/tokens/own-token';
import type { TokenReader } from '../../terraform/tokens/token-reader';
import { internalPropsOf, withInternalProps } from '../props/internal-props';
import {
  ANYTHING,
  BOOLEAN,
  checkProps,
  deferFindings,
  DEPENDENCIES,
  elsewhere,
  type PropTypes,
  RECORD,
  REQUIRED_TEXT,
  TEXT,
  TEXTS,
} from '../props/prop-types';
import { refuseOtherKeys, watchData, type WatchedData } from '../secret/current-data';
import { checksumOf, collectFiles, keyFor, readMode, type StoredFile, type VolumeFile } from './files';
import {
  assertKey,
  keyReference,
  type KeyReference,
  markExisting,
  typedNameOnceCreated,
  type TypedResource,
  volumeNameFor,
} from './references';
import { refuse } from './refuse';

/** The props of a {@link ConfigMapVolume} or a {@link SecretVolume}. */
export interface FileVolumeProps extends Pick<TerraformMetaArguments, 'provider' | 'dependsOn'> {
  /** The name of the ConfigMap or Secret. */
  readonly name: string;
  /** Its namespace, which must be that of the pods. */
  readonly namespace: string;
  /** By their paths in the volume, which may have folders. They win over those of `directory`. */
  readonly files?: Readonly<Record<string, VolumeFile>>;
  /**
   * The files below this folder, byte for byte. A script keeps its execute bit. Hidden files, editors' backups and
   * links that lead out of the folder are left out, unless `include` names them.
   */
  readonly directory?: string;
  /**
   * Files and folders of `directory` that go in though they are hidden, or are links that lead out of it.
   *
   * @defaultValue none
   * @example ['.htaccess', '.well-known']
   */
  readonly include?: readonly string[];
  /** The mode of each file that has none of its own. @defaultValue Kubernetes' own, `'0644'` */
  readonly defaultMode?: FileMode;
  /** The labels of the ConfigMap or Secret. */
  readonly labels?: Readonly<Record<string, string>>;
  /** The annotations of the ConfigMap or Secret. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** Has Kubernetes refuse edits of the data, so that an edit replaces the object. */
  readonly immutable?: boolean | IResolvable;
  /**
   * Takes the object over if it exists, and creates it if it does not. Needs Terraform 1.7.
   *
   * @defaultValue false
   * @example true
   */
  readonly adopt?: boolean;
}

/** A ConfigMap or Secret that something else creates. */
export interface ExistingVolumeProps {
  /** The name of the ConfigMap or Secret. */
  readonly name: string;
  /** The mode of its files. */
  readonly defaultMode?: FileMode;
}

/** Fits the `volumeMounts` of a manifest and the `volumeMount` of a typed resource alike. */
export interface VolumeMount {
  /** The volume's name in the pod. */
  readonly name: string;
  /** Where the container sees the volume, or its one file. */
  readonly mountPath: string;
  /** The one file to mount. A running pod sees no edit of such a file. */
  readonly subPath?: string;
  /** Whether the container may only read. */
  readonly readOnly: boolean;
}

/** How a volume lays out its files. A mode is a number in a manifest, and octal text in a typed resource. */
export interface VolumeLayout<Mode> {
  /** The mode of each file that has none of its own. */
  readonly defaultMode?: Mode;
  /** Each key's path in the volume, and its mode. */
  readonly items?: { readonly key: string; readonly path: string; readonly mode?: Mode }[];
}

/** What a volume's ConfigMap or Secret is made of. */
export interface StoredProps extends Omit<FileVolumeProps, 'files' | 'directory' | 'include' | 'defaultMode'> {
  readonly data: Record<string, string | Uint8Array>;
}

const IN_FILES = elsewhere('put it in files.');
const PROP_TYPES: PropTypes = {
  name: REQUIRED_TEXT,
  directory: TEXT,
  include: TEXTS,
  defaultMode: ANYTHING,
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
  files: { ...RECORD, fix: 'give contents by their paths, or a folder as directory.' },
  data: IN_FILES,
  binaryData: IN_FILES,
  stringData: IN_FILES,
};

const ONLY_FOR_SECRETS = elsewhere('use a SecretVolume: only a Secret can be write-only.');
const CONFIG_MAP_PROP_TYPES: PropTypes = { ...PROP_TYPES, writeOnly: ONLY_FOR_SECRETS };

const HAS_ITS_FILES = elsewhere('leave it out, or use the constructor to create the object.');
const EXISTING_PROP_TYPES: PropTypes = {
  ...PROP_TYPES,
  adopt: HAS_ITS_FILES,
  files: HAS_ITS_FILES,
  directory: HAS_ITS_FILES,
};

/** A volume with no files is asked for with `files: {}`, and not by a variable that happens to be unset. */
function checkHasSource(given: FileVolumeProps | undefined, origin: ConstructOrigin): void {
  const written = (['files', 'directory'] as const).filter((name) => Object.hasOwn(given ?? {}, name));
  if (written[0] === undefined || written.some((name) => given?.[name] !== undefined)) return;
  const message = 'This is undefined, so an apply would remove every file from the volume.';
  refuse(origin, [written[0]], message, 'give it a value. For a volume with no files, write files: {}.');
}

/** Text that a typed resource, which escapes nothing, takes literally too. */
export function literalAnywhere(text: string): string {
  return /[$%]\{(?!TfToken\[)/.test(text) ? ownToken((reader) => reader.readText(text)) : text;
}

export function asExisting(props: ExistingVolumeProps): FileVolumeProps {
  return withInternalProps({ ...props, namespace: '' }, { existing: true });
}

/** What {@link ConfigMapVolume} and {@link SecretVolume} have in common. */
export abstract class FileVolume extends Construct {
  /** The ConfigMap or Secret, for `dependsOn`. Undefined where something else creates it. */
  readonly resource?: TerraformResource;
  /** @internal */
  protected readonly volumeName: string;
  /** @internal The name of the ConfigMap or Secret. Whatever holds it is created after that. */
  protected readonly sourceName: string;
  /** @internal The key of its `podAnnotations`. */
  protected readonly podAnnotation: string;
  private readonly files: readonly StoredFile[];
  private readonly data?: WatchedData;
  private readonly defaultMode?: number;
  private readonly isSecret: boolean;

  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    given: FileVolumeProps,
    kind: 'ConfigMap' | 'Secret',
    store: (scope: Construct, props: StoredProps, origin: ConstructOrigin) => TypedResource,
  ) {
    super(scope, id);
    const origin = originOfCall(this);
    const isSecret = (this.isSecret = kind === 'Secret');
    const { existing } = internalPropsOf(given ?? {});
    const types = existing ? EXISTING_PROP_TYPES : isSecret ? PROP_TYPES : CONFIG_MAP_PROP_TYPES;
    const { props, findings } = checkProps(given, types);
    deferFindings(origin, findings);
    const { dependsOn } = withGroupedDependencies(this, props);
    const { name, namespace, labels, annotations, immutable, adopt, provider } = props;
    // The suffix lets a pod mount a ConfigMap and a Secret of the same name.
    this.volumeName = volumeNameFor(`${name}${isSecret ? '-secret' : ''}`, this.node.path);
    this.podAnnotation = `${isSecret ? 'revision' : 'checksum'}/${this.volumeName}`;
    this.defaultMode = readMode(props.defaultMode, ['defaultMode'], origin);
    this.files = collectFiles({ ...props, defaultMode: this.defaultMode, isSecret }, origin);
    this.sourceName = name;
    if (existing) {
      markExisting(this, kind, name);
      return;
    }
    checkHasSource(given, origin);

    const data = Object.fromEntries(this.files.map(({ key, content }) => [key, content]));
    const stored = { name, namespace, labels, annotations, immutable, adopt, provider, dependsOn, data };
    // A file of `directory` has no literal in the call.
    const inCode = new Set(this.files.flatMap(({ key, path }) => (Object.hasOwn(props.files ?? {}, path) ? key : [])));
    const locate: Locator = ([field, key]) => {
      const call = field === 'data' && !inCode.has(String(key)) && props.directory && origin.callSite.locate([]);
      return call ? { file: call.file, line: call.line } : undefined;
    };
    const resource = withoutCreationTraces(() => store(this, stored, { ...origin, locate }));
    this.resource = resource;
    safeResourceOf(resource).podAnnotation = this.podAnnotation;
    this.data = watchData(resource);
    if (this.layout(Number).items) refuseOtherKeys(resource, new Set(Object.keys(data)));
    this.sourceName = typedNameOnceCreated(resource);
  }

  /** Mounts the volume at `mountPath`, or with `file` just that file or folder of it. */
  mount(mountPath: string, options: { file?: string } = {}): VolumeMount {
    assertArgument(typeof mountPath === 'string' && mountPath !== '', 'mount takes a path', mountPath);
    assertOptions('mount', options, { file: 'string' });
    const { file } = options;
    const paths = this.files.map(({ path }) => path);
    const mayBe = (path: string): boolean => path === file || path.startsWith(`${file}/`) || mayHoldMarker(path);
    if (file !== undefined && this.resource && !mayHoldMarker(file) && !paths.some(mayBe)) {
      const message = `This volume has no file ${quote(file)}, so the pod would get an empty folder in its place.`;
      refuse(originOfCall(this), ['file'], message, suggestOneOf(file, paths));
    }
    const subPath = file === undefined ? {} : { subPath: literalAnywhere(file) };
    return { name: this.volumeName, mountPath: literalAnywhere(mountPath), ...subPath, readOnly: true };
  }

  /** One of the files, as the value of an environment variable. */
  key(file: string): KeyReference {
    assertKey(file);
    return keyReference(this, this.isSecret ? 'secretKeyRef' : 'configMapKeyRef', this.sourceName, keyFor(file));
  }

  /** @internal A hash of what the ConfigMap or Secret holds at synth. */
  protected checksum(reader: TokenReader): string | Unknown {
    if (this.data?.isEdited()) return digest(this.data.read(reader));
    return checksumOf(this.files, (text) => reader.readText(text));
  }

  /** @internal */
  protected layout<Mode>(format: (mode: number) => Mode): VolumeLayout<Mode> {
    const { files, defaultMode } = this;
    const items = files.map(({ key, path, mode }) => ({
      key,
      path: literalAnywhere(path),
      ...(mode !== undefined && { mode: format(mode) }),
    }));
    const needsItems = files.some(({ key, path, mode }) => key !== path || mode !== undefined);
    return { ...(defaultMode !== undefined && { defaultMode: format(defaultMode) }), ...(needsItems && { items }) };
  }
}

/** With any other spelling than one zero and no padding, a typed resource's plan is never empty. */
export function typedMode(mode: number): string {
  return `0${mode.toString(8)}`;
}

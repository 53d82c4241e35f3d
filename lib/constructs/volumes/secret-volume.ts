import type { Construct } from 'constructs';
import { withInternalProps } from '../props/internal-props';
import { revisionToken } from '../secret/revision';
import { SafeSecret, type WriteOnlyProps } from '../secret/safe-secret';
import {
  asExisting,
  type ExistingVolumeProps,
  FileVolume,
  type FileVolumeProps,
  typedMode,
  type VolumeLayout,
} from './file-volume';

/** An entry for a pod's volumes. */
export interface SecretVolumeSpec<Mode> {
  /** The volume's name in the pod. */
  readonly name: string;
  /** The Secret to mount, with the paths and modes of its files. */
  readonly secret: { readonly secretName: string } & VolumeLayout<Mode>;
}

export interface SecretVolumeProps extends FileVolumeProps, WriteOnlyProps {}

/** A SafeSecret made of files, and all that a pod needs to mount it. */
export class SecretVolume extends FileVolume {
  /** Mounts a Secret that something else creates. Its `podAnnotations` are empty. */
  static fromExisting(scope: Construct, id: string, props: ExistingVolumeProps): SecretVolume {
    return new SecretVolume(scope, id, asExisting(props));
  }

  /** For a manifest or Helm values: modes are decimal numbers. */
  readonly volume: SecretVolumeSpec<number>;
  /** For typed resources such as DeploymentV1: modes are octal strings. */
  readonly typedVolume: SecretVolumeSpec<string>;
  /**
   * A random id that changes when the files do. Put it on the pod template, and a rotation rolls the pods.
   * It is no checksum, against which a secret could be guessed.
   */
  readonly podAnnotations: Record<string, string>;

  constructor(scope: Construct, id: string, props: SecretVolumeProps) {
    const { writeOnly, writeOnlyRevision } = props ?? {};
    super(scope, id, props, 'Secret', (volume, stored, origin) => {
      const config = { ...stored, writeOnly, writeOnlyRevision };
      return new SafeSecret(volume, 'Default', withInternalProps(config, { origin }));
    });
    this.volume = { name: this.volumeName, secret: { secretName: this.sourceName, ...this.layout(Number) } };
    this.typedVolume = { name: this.volumeName, secret: { secretName: this.sourceName, ...this.layout(typedMode) } };
    this.podAnnotations = {};
    if (!(this.resource instanceof SafeSecret)) return;
    // Write-only data may be ephemeral, and then has no checksum.
    const [revision = ''] = writeOnly
      ? Object.values(this.resource.podAnnotations)
      : [revisionToken(this.resource, { annotation: this.podAnnotation, hash: (reader) => this.checksum(reader) })];
    this.podAnnotations[this.podAnnotation] = revision;
  }
}

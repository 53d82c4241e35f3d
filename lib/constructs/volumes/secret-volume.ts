import { DataResource } from 'cdktf';
import type { Construct } from 'constructs';
import { derive } from '../../core/hcl';
import { ownToken } from '../../terraform/tokens/own-token';
import { withInternalProps } from '../props/internal-props';
import { SafeSecret } from '../secret/safe-secret';
import {
  asExisting,
  type ExistingVolumeProps,
  FileVolume,
  type FileVolumeProps,
  typedMode,
  type VolumeLayout,
} from './file-volume';
import { safeResourceOf } from '../../synth/safe-resource';

/** An entry for a pod's volumes. */
export interface SecretVolumeSpec<Mode> {
  readonly name: string;
  readonly secret: { readonly secretName: string } & VolumeLayout<Mode>;
}

/** A SafeSecret made of files, and all that a pod needs to mount it. */
export class SecretVolume extends FileVolume {
  /** Mounts a Secret that something else creates. Its `podAnnotations` are empty. */
  static fromExisting(scope: Construct, id: string, props: ExistingVolumeProps): SecretVolume {
    return new SecretVolume(scope, id, asExisting(props));
  }

  /** For a manifest or Helm values: modes are decimal numbers. */
  readonly volume: SecretVolumeSpec<number>;
  /** For DeploymentV1 and its kin: modes are octal strings. */
  readonly typedVolume: SecretVolumeSpec<string>;
  /**
   * A random id that changes when the files do. Put it on the pod template, and a rotation rolls the pods.
   * It is no checksum, against which a secret could be guessed.
   */
  readonly podAnnotations: Record<string, string>;

  constructor(scope: Construct, id: string, props: FileVolumeProps) {
    // The suffix lets a pod mount a ConfigMap and a Secret of the same name.
    super(
      scope,
      id,
      props,
      '-secret',
      (volume, stored, origin) => new SafeSecret(volume, 'Default', withInternalProps(stored, { origin })),
    );
    this.volume = { name: this.volumeName, secret: { secretName: this.sourceName, ...this.layout(Number) } };
    this.typedVolume = { name: this.volumeName, secret: { secretName: this.sourceName, ...this.layout(typedMode) } };
    this.podAnnotations = {};
    if (!this.resource) return;
    const files = ownToken((reader) => {
      const checksum = this.checksum(reader);
      return derive(checksum, 'string', (hcl) => `sensitive(${hcl})`);
    });
    const revision = new DataResource(this, 'revision', { triggersReplace: { files }, dependsOn: [this.resource] });
    safeResourceOf(this.resource).companions = [revision];
    this.podAnnotations[`revision/${this.volumeName}`] = revision.id;
  }
}

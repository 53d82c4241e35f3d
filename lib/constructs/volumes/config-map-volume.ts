import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import type { Construct } from 'constructs';
import { registerSafeResource } from '../../synth/emit/register';
import { ownToken } from '../../terraform/tokens/own-token';
import { readConfigMap, splitBytes } from '../secret/read-typed-data';
import {
  asExisting,
  type ExistingVolumeProps,
  FileVolume,
  type FileVolumeProps,
  typedMode,
  type VolumeLayout,
} from './file-volume';

/** An entry for a pod's volumes. */
export interface ConfigMapVolumeSpec<Mode> {
  /** The volume's name in the pod. */
  readonly name: string;
  /** The ConfigMap to mount, with the paths and modes of its files. */
  readonly configMap: { readonly name: string } & VolumeLayout<Mode>;
}

/** A ConfigMap made of files, and all that a pod needs to mount it. */
export class ConfigMapVolume extends FileVolume {
  /** Mounts a ConfigMap that something else creates. Its `podAnnotations` are empty. */
  static fromExisting(scope: Construct, id: string, props: ExistingVolumeProps): ConfigMapVolume {
    return new ConfigMapVolume(scope, id, asExisting(props));
  }

  /** For a manifest or Helm values: modes are decimal numbers. */
  readonly volume: ConfigMapVolumeSpec<number>;
  /** For typed resources such as DeploymentV1: modes are octal strings. */
  readonly typedVolume: ConfigMapVolumeSpec<string>;
  /** A checksum of the files. Put it on the pod template, and an edit to them rolls the pods. */
  readonly podAnnotations: Record<string, string>;

  constructor(scope: Construct, id: string, props: FileVolumeProps) {
    super(
      scope,
      id,
      props,
      'ConfigMap',
      (volume, { data, immutable, adopt, provider, dependsOn, ...metadata }, origin) => {
        // With this id the state of a ConfigMapV1 in the volume's place is carried over.
        const configMap = new ConfigMapV1(volume, 'Default', {
          metadata,
          immutable,
          provider,
          dependsOn,
          ...splitBytes(data),
        });
        registerSafeResource(configMap, { origin, adopt, read: (reader) => readConfigMap(reader, configMap) });
        return configMap;
      },
    );
    this.volume = { name: this.volumeName, configMap: { name: this.sourceName, ...this.layout(Number) } };
    this.typedVolume = { name: this.volumeName, configMap: { name: this.sourceName, ...this.layout(typedMode) } };
    this.podAnnotations = this.resource ? { [this.podAnnotation]: ownToken((reader) => this.checksum(reader)) } : {};
  }
}

export { ConfigMapVolume, type ConfigMapVolumeSpec } from './constructs/config-map-volume';
export { SafeHelmRelease, type SafeHelmReleaseProps, type Values } from './constructs/safe-helm-release';
export { SafeManifest, type SafeManifestProps } from './constructs/safe-manifest';
export { SafeManifestSet, type SafeManifestSetProps, type ViaHelm } from './constructs/safe-manifest-set';
export { SafeSecret, type SafeSecretProps } from './constructs/safe-secret';
export { SecretVolume, type SecretVolumeSpec } from './constructs/secret-volume';
export type {
  ExistingVolumeProps,
  FileVolume,
  FileVolumeProps,
  VolumeLayout,
  VolumeMount,
} from './constructs/volumes/file-volume';
export type { VolumeFile } from './constructs/volumes/files';
export type { Finding, Severity, SourceLocation, Unchecked } from './core/finding';
export { UnsafeConfigError } from './core/unsafe-config-error';
export { escapeTpl } from './helm/encoding/escape-tpl';
export type { FileMode } from './kubernetes/file-mode';
export type * as k8s from './kubernetes/generated/types';
export type { KubeObject } from './kubernetes/kube-object';
export { Checks } from './synth/checks';
export type { Rule, RuleContext, RuleInput } from './synth/custom-rule';
export { inspect, type Inspection } from './synth/inspect';
export type { ManifestSource } from './synth/sources';
export { terraformExpression } from './terraform/terraform-expression';

import { GATES_ON_SINCE } from '../schema/builtin/feature-gates';

/**
 * The minor version from which the API server behaves in each way by default: its feature gates, and the changes
 * that came without one. Which fields and kinds each version has is in schema/builtin/.
 */
export const SINCE = {
  ...GATES_ON_SINCE,

  revisionDataIsMap: 31,

  canonicalIpv6Endpoints: 33,
  kubeletPortOnLoadBalancer: 33,
  nodeSelectorValuesValidated: 33,
  /** The server has these values from here, behind the gate PreferSameTrafficDistribution. */
  preferSameValues: 33,
  statefulSetServiceNameValidated: 33,

  autoscalerApiVersionValidated: 34,
  claimTemplateNamesValidated: 34,
  /** Until the gate ContainerRestartRules is on, the server drops any policy but that of a sidecar. */
  containerRestartPolicyDropped: 34,
  noDevicesInUserNamespace: 34,
} as const;

/** The minor version from which a new CRD may use each part of CEL: one after the release that adds it. */
export const CEL_SINCE = {
  formatting: 30,
  addresses: 31,
  namedFormats: 32,
  twoVariables: 33,
  versions: 34,
  listExtensions: 35,
} as const;

/** The version of the Pod Security Standards from which each control, or each exception to one, holds. */
export const POD_SECURITY_SINCE = {
  privilegeEscalation: 8,
  seccompField: 19,
  dropCapabilities: 22,
  nonRootUser: 23,
  windowsExempt: 25,
  reservedPortsSysctl: 27,
  keepaliveSysctls: 29,
  containerEngineType: 31,
  tcpMemorySysctls: 32,
  probeHosts: 34,
  userNamespacesExempt: 35,
  tcpPacingSysctls: 37,
} as const;

import { inVersions, requiredName } from '../dsl/relations';
import { each, fields, nonNegative, positive, type TypeChecks } from '../dsl/values';
import { PREFIXED_FINALIZER } from '../metadata';
import { apiService } from './api-service';
import { DEVICE_CHECKS } from './devices';
import { coreEvent, event } from './events';
import { flowSchema, priorityLevel } from './flow-control';
import { podSecurityLabels } from './pod-security';
import { nodeSpec, priorityClass, runtimeClass } from './scheduling';

export const CLUSTER_CHECKS: TypeChecks = {
  'apiregistration.v1.APIService': apiService,
  'coordination.v1.LeaseSpec': fields({ leaseDurationSeconds: positive, leaseTransitions: nonNegative }),
  'core.v1.Event': coreEvent,
  'core.v1.Namespace': podSecurityLabels,
  'core.v1.NamespaceSpec': fields({ finalizers: each(requiredName(PREFIXED_FINALIZER)) }),
  'core.v1.NodeSpec': nodeSpec,
  'events.v1.Event': event,
  'node.v1.RuntimeClass': runtimeClass,
  'scheduling.v1.PriorityClass': priorityClass,
  ...inVersions('resource', ['v1', 'v1beta2'], DEVICE_CHECKS),
  ...inVersions('flowcontrol', ['v1', 'v1beta3'], {
    FlowSchema: flowSchema,
    PriorityLevelConfiguration: priorityLevel,
  }),
};

import { PREFIXED_FINALIZER } from '../metadata';
import { inVersions, requiredName } from '../relations';
import { each, fields, nonNegative, positive, present, type TypeChecks } from '../rows';
import { apiService } from './api-service';
import { DEVICE_CHECKS } from './devices';
import { coreEvent, event } from './events';
import { flowSchema, priorityLevel } from './flow-control';
import { nodeSpec, priorityClass, runtimeClass } from './scheduling';

export const CLUSTER_CHECKS: TypeChecks = {
  'apiregistration.v1.APIService': apiService,
  'apps.v1.ControllerRevision': fields({ revision: nonNegative, data: present }),
  'coordination.v1.LeaseSpec': fields({ leaseDurationSeconds: positive, leaseTransitions: nonNegative }),
  'core.v1.Event': coreEvent,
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

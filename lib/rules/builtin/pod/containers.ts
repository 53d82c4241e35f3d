import { once } from '../../../core/once';
import { DNS_LABEL, DNS_SUBDOMAIN } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { duplicateItem } from '../../../schema/rules';
import { CONTAINER_RESOURCE } from '../amounts';
import { atMost, demand, distinctBy, forbidSet, requiredName, requiredOneOf, unique, whenSet } from '../dsl/relations';
import {
  exactlyOneOf,
  fields,
  form,
  named,
  oneOf,
  present,
  required,
  type TypeChecks,
  unlessEmpty,
} from '../dsl/values';
import { kept, needsGate } from './gates';
import { checkVolumeUse } from './mounts';
import { allContainers, Declared, isInPod } from './pod-spec';
import { containerPort } from './ports';
import { checkLifecycle, hasNoGracePeriod, succeedsOnce } from './probes';
import { requirements } from './resources';
import { volumesOf } from './volume-set';

const unpaddedImage = form({
  name: 'an image reference',
  advice: 'remove the white space around it.',
  test: (text) => text === text.trim(),
});
const anyRestartPolicy = oneOf('Always', 'OnFailure', 'Never');
const sidecarRestartPolicy = oneOf('Always');
const ONLY_FOR_LONG_RUNNING = ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'];

function checkRestartPolicy(container: Field): void {
  const isInit = container.parent?.key === 'initContainers';
  if (!isInit && !container.has('restartPolicy') && !container.has('restartPolicyRules')) return;
  const [policy, rules] = [container.get('restartPolicy'), kept(container.get('restartPolicyRules'))];
  if (rules?.isFilled) demand(policy, 'beside restartPolicyRules');
  const isRefused = policy.context.target.kubernetes < SINCE.containerRestartPolicyDropped;
  if (rules) anyRestartPolicy(policy);
  else if (isRefused && isInit) sidecarRestartPolicy(policy);
  else if (isRefused) forbidSet(policy, 'on a container that is not an init container');

  if (!isInit || (policy.textOr('') ?? 'Always') === 'Always') return;
  for (const key of ONLY_FOR_LONG_RUNNING) {
    forbidSet(container.get(key), 'on an init container, unless it is a sidecar with restartPolicy Always');
  }
}

const knownRestartAction = requiredOneOf('Restart', 'RestartAllContainers');

function restartAction(action: Field): void {
  knownRestartAction(action);
  if (action.text === 'RestartAllContainers') needsGate('RestartAllContainersOnContainerExits', action);
}

const distinctResources = distinctBy('resourceName');

function checkResizePolicy(policies: Field | undefined, spec: Field): void {
  if (!policies?.isFilled) return;
  distinctResources(policies);
  if (spec.get('restartPolicy').text !== 'Never') return;
  for (const policy of policies.items.map((item) => item.get('restartPolicy'))) {
    if (policy.text === 'RestartContainer') forbidSet(policy, 'to RestartContainer in a pod that never restarts');
  }
}

function checkClaims(claims: Field | undefined, declared: Declared): void {
  for (const claim of claims?.items ?? []) {
    if (claim.get('name').isFilled) declared.check(claim.get('name'));
  }
}

function checkInitNames(spec: Field): void {
  const regular = Declared.in('container', spec.get('containers'));
  for (const name of spec.get('initContainers').items.map((container) => container.get('name'))) {
    if (regular.find(name.text)) name.report(duplicateItem, 'A container has this name too.', 'rename one of the two.');
  }
}

/** Checks each container against the pod around it. */
export function checkContainersInPod(spec: Field): void {
  const volumes = volumesOf(spec);
  const claims = once(() => Declared.in('resource claim', spec.get('resourceClaims')));
  for (const container of allContainers(spec)) {
    checkVolumeUse(container, volumes);
    if (container.has('lifecycle')) checkLifecycle(container.get('lifecycle'), spec);
    if (container.has('resizePolicy')) checkResizePolicy(kept(container.get('resizePolicy')), spec);
    if (container.get('resources').has('claims')) checkClaims(kept(container.at('resources', 'claims')), claims());
  }
  if (spec.has('initContainers')) checkInitNames(spec);
}

export const CONTAINER_CHECKS: TypeChecks = {
  'core.v1.Container': fields(
    {
      name: requiredName(DNS_LABEL),
      image: [required, (image) => isInPod(image) && unpaddedImage(image)],
      ports: unique('name'),
      resources: unlessEmpty(requirements(CONTAINER_RESOURCE)),
      livenessProbe: whenSet(succeedsOnce),
      startupProbe: whenSet(succeedsOnce),
      readinessProbe: whenSet(hasNoGracePeriod),
      restartPolicyRules: whenSet((rules) => kept(rules) && atMost(20)(rules)),
    },
    checkRestartPolicy,
  ),
  'core.v1.ContainerPort': containerPort,
  'core.v1.ContainerResizePolicy': fields({
    resourceName: requiredOneOf('cpu', 'memory'),
    restartPolicy: requiredOneOf('NotRequired', 'RestartContainer'),
  }),
  'core.v1.ContainerRestartRule': fields({ action: restartAction, exitCodes: present }),
  'core.v1.ContainerRestartRuleOnExitCodes': fields({ operator: requiredOneOf('In', 'NotIn'), values: atMost(255) }),
  'core.v1.ResourceClaim': fields({ name: required, request: unlessEmpty(named(DNS_LABEL)) }),
  'core.v1.PodResourceClaim': fields(
    {
      name: requiredName(DNS_LABEL),
      resourceClaimName: named(DNS_SUBDOMAIN),
      resourceClaimTemplateName: named(DNS_SUBDOMAIN),
    },
    exactlyOneOf('resourceClaimName', 'resourceClaimTemplateName'),
  ),
};

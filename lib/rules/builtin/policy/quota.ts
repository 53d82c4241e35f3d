import { QUALIFIED_NAME, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { isExtendedResource, nonNegativeQuantity, wholeQuantity } from '../amounts';
import { eachEntry, keysIn } from '../dsl/relations';
import { type Check, each, fields, oneOf, required, unlessEmpty } from '../dsl/values';
import { valuesFitOperator } from '../metadata/labels';
import { conflictingFields } from '../rules';

const COUNTED =
  /^(pods|services(\.nodeports|\.loadbalancers)?|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas)$/;
const MEASURED = /^((requests\.|limits\.)?(cpu|memory|ephemeral-storage)|requests\.storage|(requests\.)?hugepages-.*)$/;

const isStandard = (name: string): boolean => COUNTED.test(name) || MEASURED.test(name);

export const QUOTA_RESOURCE: TextForm = {
  name: 'a resource that the server knows',
  advice: 'use one such as requests.cpu, limits.memory, pods, count/jobs.batch or requests.nvidia.com/gpu.',
  test: (text) => QUALIFIED_NAME.test(text) && (text.includes('/') || isStandard(text)),
};

const amount: Check = (entry) => {
  const { name = '' } = entry;
  nonNegativeQuantity(entry);
  if (COUNTED.test(name) || isExtendedResource(name)) wholeQuantity(entry);
};

const OF_PODS = /^(pods|(requests\.|limits\.)?(cpu|memory))$/;

/** The standard resources that each scope can limit, and the scope that it excludes. */
const SCOPES = new Map<string, { limits: RegExp; opposite?: string; takesValues?: boolean }>([
  ['Terminating', { limits: OF_PODS }],
  ['NotTerminating', { limits: OF_PODS, opposite: 'Terminating' }],
  ['BestEffort', { limits: /^pods$/ }],
  ['NotBestEffort', { limits: OF_PODS, opposite: 'BestEffort' }],
  ['CrossNamespacePodAffinity', { limits: OF_PODS }],
  ['PriorityClass', { limits: OF_PODS, takesValues: true }],
  ['VolumeAttributesClass', { limits: /^(persistentvolumeclaims|requests\.storage)$/, takesValues: true }],
]);

function checkScopes(scopes: readonly Field[], hard: Field): void {
  const byName = new Map(scopes.map((scope) => [scope.text, scope]));
  for (const [name, { limits, opposite }] of SCOPES) {
    const scope = byName.get(name);
    if (scope === undefined) continue;
    const stray = hard.entries.find(({ name: key = '' }) => isStandard(key) && !limits.test(key));
    if (stray)
      scope.report(conflictingFields, `This scope cannot limit ${stray.name}.`, 'give that a quota of its own.');
    if (opposite !== undefined && byName.has(opposite)) {
      scope.report(conflictingFields, `No pod is both ${name} and ${opposite}.`, 'remove one of the two.');
    }
  }
}

const scopeRequirement = fields({ scopeName: required, operator: required }, valuesFitOperator, (requirement) => {
  const scope = SCOPES.get(requirement.get('scopeName').text ?? '');
  if (scope !== undefined && !scope.takesValues) unlessEmpty(oneOf('Exists'))(requirement.get('operator'));
});

export const resourceQuotaSpec: Check = fields(
  {
    hard: [keysIn(QUOTA_RESOURCE), eachEntry(amount)],
    scopeSelector: fields({ matchExpressions: each(scopeRequirement) }),
  },
  (spec) => {
    const selected = spec.at('scopeSelector', 'matchExpressions').items.map((item) => item.get('scopeName'));
    for (const scopes of [spec.get('scopes').items, selected]) checkScopes(scopes, spec.get('hard'));
  },
);

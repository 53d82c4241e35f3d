/** The ConfigMap with which EKS maps IAM roles and users to the users and groups of Kubernetes. */
import type { Field } from '../../schema/field';
import { type ConfigSchema, list, refuse, TEXT, TEXTS } from './config-schema';

/** EKS ignores the case of keys, and the keys that it does not know. */
function mappings(arn: string): ConfigSchema {
  const check = (mapping: Field): void => {
    const keys = mapping.entries.map(({ name }) => name?.toLowerCase());
    if (keys.some((key) => key === arn || key === 'sso' || key === undefined)) return;
    refuse(mapping.get(arn), `This mapping has no ${arn}, so it lets nobody in.`, `set ${arn}.`);
  };
  const properties = { [arn]: TEXT, username: TEXT, groups: TEXTS };
  return list({ type: 'object', properties, additionalProperties: true, check });
}

export const AWS_AUTH: ReadonlyMap<string, ConfigSchema> = new Map([
  ['mapRoles', mappings('rolearn')],
  ['mapUsers', mappings('userarn')],
  ['mapAccounts', TEXTS],
]);

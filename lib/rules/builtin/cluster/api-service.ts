import { DNS_1035_LABEL, DNS_SUBDOMAIN } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { demand, requiredName, whenSet } from '../dsl/relations';
import { type Check, fields, forbid, named, portNumber, range, required, unlessEmpty } from '../dsl/values';
import { invalidName } from '../rules';

function checkConnection(spec: Field): void {
  const [caBundle, insecure] = [spec.get('caBundle'), spec.get('insecureSkipTLSVerify')];
  if (spec.get('service').isAbsent) for (const field of [caBundle, insecure]) forbid(field, 'without a service');
  else if (caBundle.isFilled) forbid(insecure, 'beside caBundle');
}

function checkName(apiService: Field): void {
  const [name, group] = [apiService.at('metadata', 'name'), apiService.at('spec', 'group')];
  const version = apiService.at('spec', 'version').text;
  if (!version) return;
  if (version !== 'v1') demand(group, 'for any API but v1');
  const wanted = `${version}.${group.textOr('')}`;
  if (name.text === undefined || group.isUnknown || name.text === wanted) return;
  name.report(invalidName, 'An APIService is named after its version and group.', `name it ${wanted}.`);
}

export const apiService: Check = fields(
  {
    spec: fields(
      {
        group: unlessEmpty(named(DNS_SUBDOMAIN)),
        version: requiredName(DNS_1035_LABEL),
        groupPriorityMinimum: [required, unlessEmpty(range(1, 20000))],
        versionPriority: [required, unlessEmpty(range(1, 1000))],
        service: whenSet(fields({ name: required, namespace: required, port: portNumber })),
      },
      checkConnection,
    ),
  },
  checkName,
);

import { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import { duplicateAddress } from '../../rules/constructs/rules';
import type { ResourceReader } from '../read/resource-reader';

export function addressOf(resource: TerraformResource): string {
  return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

/** Reports each of these resources that shares its address with another resource of the stack. */
export function checkAddresses(constructs: readonly IConstruct[], readings: readonly ResourceReader[]): void {
  const places = new Map<IConstruct, ResourceReader>(readings.map((reading) => [reading.resource, reading]));
  const holders = new Map<string, TerraformResource>();
  for (const resource of constructs.filter(TerraformResource.isTerraformResource)) {
    const address = addressOf(resource);
    const first = holders.get(address);
    if (first === undefined) {
      holders.set(address, resource);
      continue;
    }
    (places.get(resource) ?? places.get(first))?.place.report(
      duplicateAddress,
      [],
      `${first.node.path} and ${resource.node.path} both get the address ${address}, and cdktf would merge them.`,
      'give one an id that differs in a letter, a digit, "-" or "_".',
    );
  }
}

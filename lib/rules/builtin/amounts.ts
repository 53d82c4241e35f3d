/** The names and amounts of resources. */
import { QUALIFIED_NAME, type TextForm } from '../../kubernetes/formats/names';
import { formatQuantity, parseQuantity, roundToMilli } from '../../kubernetes/formats/quantity';
import type { Field } from '../../schema/field';
import { outOfRange } from '../../schema/rules';
import type { Check } from './dsl/values';

export const ONE = 1_000_000_000n;

/** In units of 10^-9, rounded as in a list of resources. A null there is zero. */
export function amountOf({ value }: Field): bigint | undefined {
  const quantity = parseQuantity(value === null ? 0 : value);
  return quantity && roundToMilli(quantity).nanos;
}

/** An amount in the notation of the quantity that it is compared with. */
export const formatLike = (nanos: bigint, like: Field): string =>
  formatQuantity({ nanos, notation: parseQuantity(like.value)?.notation ?? 'decimal' });

function amountThat(holds: (amount: bigint) => boolean, fault: string, fix: string): Check {
  return (field) => {
    const amount = amountOf(field);
    if (amount !== undefined && !holds(amount)) field.report(outOfRange, `${field.shown} is ${fault}.`, fix);
  };
}

export const nonNegativeQuantity = amountThat((amount) => amount >= 0n, 'negative', 'use 0 or more.');
export const positiveQuantity = amountThat((amount) => amount > 0n, 'not above zero', 'use more than 0.');
export const wholeQuantity = amountThat((amount) => amount % ONE === 0n, 'a fraction', 'use a whole number.');

export const isNativeResource = (name: string): boolean => !name.includes('/') || name.includes('kubernetes.io/');

export const isHugePages = (name: string): boolean => name.startsWith('hugepages-');

/** Whether a request for it may be below the limit. */
export const canOvercommit = (name: string): boolean => isNativeResource(name) && !isHugePages(name);

/** A device or the like, which is counted in whole units. */
export function isExtendedResource(name: string): boolean {
  return !isNativeResource(name) && !name.startsWith('requests.') && QUALIFIED_NAME.test(`requests.${name}`);
}

export const CONTAINER_RESOURCE: TextForm = {
  name: 'a resource of containers',
  advice: 'use cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain such as nvidia.com/gpu.',
  test: (text) => {
    if (!text.includes('/'))
      return /^(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(text) && QUALIFIED_NAME.test(text);
    return QUALIFIED_NAME.test(text) && (isNativeResource(text) || isExtendedResource(text));
  },
};

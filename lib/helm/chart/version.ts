const EXACT = /^v?\d+\.\d+\.\d+(?:-[-.\dA-Za-z]+)?(?:\+[-.\dA-Za-z]+)?$/;
const COMPARISON = /(!=|>=|=>|<=|=<|~>|[=<>~^]?) ?v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})(-[-.\w]+)?(?:\+[-.\w]+)?/g;

export function isExactVersion(version: string): boolean {
  return EXACT.test(version);
}

/** The provider's comparison, which overlooks a leading `v`. */
export function isSameVersion(a: string, b: string): boolean {
  return a.replace(/^v/, '') === b.replace(/^v/, '');
}

/** The numbers up to the first wildcard. */
function numbersOf(version: string): number[] {
  return (/^v?([\d.]*)/.exec(version)?.[1] ?? '').split('.').filter(Boolean).map(Number);
}

function holds(version: string, operator: string, bound: string, boundSuffix = ''): boolean {
  const [have, want] = [numbersOf(version), numbersOf(bound)];
  const suffix = /^[^-+]*(-[^+]*)/.exec(version)?.[1] ?? '';
  if (suffix !== '' && boundSuffix === '' && operator !== '!=') return false;
  const compare = (places: number): number =>
    want.slice(0, places).reduce((order, number, index) => order || (have[index] ?? 0) - number, 0);
  const bySuffix =
    suffix && boundSuffix ? suffix.localeCompare(boundSuffix, 'en', { numeric: true }) : boundSuffix.length;
  const order = compare(3) || (want.length === 3 ? bySuffix : 0);
  if (operator === '^') return order >= 0 && compare(want.findIndex((number) => number > 0) + 1 || 3) === 0;
  if (operator.startsWith('~')) return order >= 0 && compare(2) === 0;
  if (operator === '!=') return order !== 0;
  return order === 0 ? operator === '' || operator.includes('=') : operator.includes(order > 0 ? '>' : '<');
}

/** Whether a version lies in the range that a dependency asks for. An empty range holds none. */
export function isInRange(version: string, range: string): boolean {
  return range.split('||').some((alternative) => {
    const spaced = alternative.trim().replace(/\s+/g, ' ');
    const comparisons = [...spaced.replace(/^(\S+) - /, '>=$1 <=').matchAll(COMPARISON)];
    return (
      comparisons.length > 0 &&
      comparisons.every(([, operator = '', bound = '', suffix]) => holds(version, operator, bound, suffix))
    );
  });
}

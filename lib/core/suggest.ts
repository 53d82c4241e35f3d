/** Insertions, deletions, substitutions and swaps of neighbours. Anything above `limit` is `limit + 1`. */
export function editDistance(a: string, b: string, limit: number): number {
  if (limit < 0 || Math.abs(a.length - b.length) > limit) return limit + 1;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [left, right] = [a.slice(same), b.slice(same)];
  if (left === '' || right === '') return left.length + right.length;
  const swapped = left[0] === right[1] && left[1] === right[0];
  const rest = Math.min(
    editDistance(left.slice(1), right, limit - 1),
    editDistance(left, right.slice(1), limit - 1),
    editDistance(left.slice(swapped ? 2 : 1), right.slice(swapped ? 2 : 1), limit - 1),
  );
  return rest + 1;
}

/** Without its case and its separators. */
export const fold = (word: string): string => word.toLowerCase().replace(/[_-]/g, '');

/** The candidate that was probably meant, if one is near enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const folded = fold(word);
  let limit = folded.length > 5 ? 2 : 1;
  let best: string | undefined;
  for (const candidate of candidates) {
    const distance = editDistance(folded, fold(candidate), limit);
    if (distance <= limit) [best, limit] = [candidate, distance - 1];
  }
  return best;
}

/** A fix that names the nearest candidate, if there is one. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const meant = nearest(word, candidates);
  return meant === undefined ? undefined : `did you mean ${meant}?`;
}

export const MOST_LISTED = 12;

/** A fix for a word that is not among the allowed ones. */
export function suggestOneOf(word: string, allowed: readonly string[]): string {
  const end = allowed.length > MOST_LISTED ? ', …' : '.';
  return didYouMean(word, allowed) ?? `use one of ${allowed.slice(0, MOST_LISTED).join(', ')}${end}`;
}

/** The same for names that the user declares. It looks at the first 100, so that many faults in a huge list stay quick. */
export function suggestDeclared(word: string, names: Iterable<string>): string {
  const first: string[] = [];
  for (const name of names) if (first.push(name) === 100) break;
  return suggestOneOf(word, first);
}

/** The first few names, and how many more there are. */
export function listed(names: readonly string[], most = MOST_LISTED): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

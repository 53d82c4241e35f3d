import { editDistance } from '../../core/suggest';

/** How many candidates one reference or selector is compared with, which keeps the checks linear. */
export const MOST_COMPARED = 200;

/** Words that people add to a name, leave off, or write for one another. */
const INTERCHANGED = [
  ['svc', 'service', 'headless', 'hl'],
  ['cm', 'conf', 'config', 'configmap', 'configuration'],
  ['secret', 'secrets', 'creds', 'credentials'],
  ['sa', 'account', 'serviceaccount'],
  ['pvc', 'claim'],
  ['pv', 'volume'],
  ['app', 'deploy', 'deployment'],
  ['role', 'clusterrole'],
  ['gw', 'gateway'],
  ['issuer'],
  ['prod', 'production'],
];

/** What is left of two names without the words that both start or end with. */
function differingWords(a: string, b: string): [string, string] {
  const [left = [], right = []] = [a, b].map((name) => name.toLowerCase().split(/[-_./]/));
  while (left.length > 0 && left[0] === right[0]) for (const words of [left, right]) words.shift();
  while (left.length > 0 && left.at(-1) === right.at(-1)) for (const words of [left, right]) words.pop();
  return [left.join(''), right.join('')];
}

/** Whether one name looks like the other mistyped, and not like its sibling, as `db-1` or `db-ro` do beside `db-rw`. */
export function isNearName(a: string, b: string): boolean {
  const [left, right] = differingWords(a, b);
  if (INTERCHANGED.some((words) => [left, right].every((word) => word === '' || words.includes(word)))) return true;
  if (left === right) return true;
  if (left.replace(/\d/g, '') === right.replace(/\d/g, '')) return false;
  const longest = Math.max(left.length, right.length);
  if (longest <= 3) return [...left].sort().join() === [...right].sort().join();
  const limit = longest >= 8 && left[0] === right[0] ? 2 : 1;
  return editDistance(left, right, limit) <= limit;
}

/** Run as a child process with a capped heap: reads the named source, and prints what came of it. */
import { parseYaml } from '../../../lib/yaml';
import { PAST_THE_LIMITS, WITHIN_THE_LIMITS } from './large-sources';

const results = process.argv.slice(2).map((name) => {
  const { documents, problems } = parseYaml({ ...PAST_THE_LIMITS, ...WITHIN_THE_LIMITS }[name](), 'large.yaml');
  for (let index = 0; index < 20_000; index++) documents[0]?.locate([`key${index}`]);
  const errors = problems.filter(({ rule }) => rule.severity === 'error').map(({ rule }) => rule.id);
  return [name, errors];
});
console.log(JSON.stringify(Object.fromEntries(results)));

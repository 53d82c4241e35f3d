/** The kubelet replaces `$(NAME)` only where NAME is set before it, and otherwise leaves the text as it is. */
import type { Field } from '../../schema/field';
import { fieldsAt } from '../wiring/fields-at';
import { isNearName, MOST_COMPARED } from '../wiring/near-names';
import { unsetVariable } from './rules';

/** `$$` is an escaped `$`. */
const namesIn = (text: string): string[] =>
  [...text.matchAll(/\$\$|\$\(([\w.-]+)\)/g)].flatMap(([, name]) => name ?? []);

/** What the kubelet sets for each Service. */
const OF_A_SERVICE = /_SERVICE_(HOST|PORT)|_PORT_\d+_/;

export function checkVariables(container: Field): void {
  const variables = container.get('env').items;
  const names = variables.map((variable) => variable.get('name').text);
  if (variables.length === 0 || !names.every((name) => name !== undefined)) return;
  const [all, earlier] = [new Set(names), new Set<string>()];
  const mayBeImported = !container.get('envFrom').isEmpty;

  const check = (field: Field, own?: string): void => {
    if (!field.text?.includes('$(')) return;
    for (const name of namesIn(field.text)) {
      if (earlier.has(name) || OF_A_SERVICE.test(name)) continue;
      const outcome = `so the container would get the text $(${name})`;
      if (all.has(name) && name !== own) {
        const message = `${name} is set further down in env, ${outcome}${mayBeImported ? ', unless envFrom sets it too' : ''}.`;
        field.report(unsetVariable, message, `move ${name} above this.`, mayBeImported ? { severity: 'warning' } : {});
      }
      if (mayBeImported) continue;
      // In a shell script, $(name) in lower case runs a command.
      const candidates = /[a-z]/.test(name) || all.has(name) ? [] : names.slice(0, MOST_COMPARED);
      const meant = candidates.find((other) => isNearName(name, other));
      if (name !== own && meant === undefined) continue;
      const fix = meant
        ? `did you mean $(${meant})?`
        : "write the whole value: the image's own variables are not replaced.";
      field.report(unsetVariable, `Nothing before this sets ${name}, ${outcome}.`, fix, { severity: 'warning' });
    }
  };
  variables.forEach((variable, position) => {
    check(variable.get('value'), names[position]);
    earlier.add(names[position] ?? '');
  });
  for (const word of fieldsAt(container, 'command|args[]')) check(word);
}

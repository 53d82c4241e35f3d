/** A command that runs a file of a ConfigMap or Secret, whose files are not executable by default. */
import { posix } from 'node:path';
import { suggestDeclared } from '../../../core/suggest';
import type { Field } from '../../../schema/field';
import { allContainers, Declared } from '../../builtin/pod/pod-spec';
import { fieldsAt } from '../fields-at';
import { filesWithout } from './missing-keys';
import { handlersOf, type PodSource, runsOnWindows } from '.';
import { missingKey, notExecutable } from '../rules';
import type { Stores } from './stores';

const DEFAULT_MODE = 0o644;
const EXECUTABLE = 0o111;

/** The word that names the program, with the program. A shell counts only if it is given just one command. */
function programOf([first, flag, script]: readonly Field[]): [Field, string] | undefined {
  if (first?.text === undefined) return undefined;
  if (!/^(\/usr)?(\/bin\/)?(ba)?sh$/.test(first.text) || !/^-[eux]*c[eux]*$/.test(flag?.text ?? '')) {
    return [first, first.text];
  }
  const program = /^(?:exec )?([\w./-]+)(?: [\w ./=-]*)?$/.exec(script?.text?.trim() ?? '')?.[1];
  return script && program ? [script, program] : undefined;
}

/** The mount that holds a file, with the file's path in the volume. Undefined where a token leaves that open. */
function mountOf(file: string, container: Field): [Field, string] | undefined {
  let deepest: [Field, string] | undefined;
  for (const mount of container.get('volumeMounts').items) {
    const { text } = mount.get('mountPath');
    if (text === undefined) return undefined;
    const below = posix.relative(posix.join('/', text), file);
    if (!below.startsWith('..') && below.length < (deepest?.[1].length ?? Infinity)) deepest = [mount, below];
  }
  const [mount, below = ''] = deepest ?? [];
  const subPath = mount?.get('subPath').textOr('');
  if (!mount || subPath === undefined || !mount.get('subPathExpr').isEmpty) return undefined;
  return [mount, posix.join(subPath, below)];
}

/** Undefined for another kind of volume, and where a token may set the mode. */
function modeOf(path: string, volume: Field): number | undefined {
  const [source] = fieldsAt(volume, 'configMap|secret|projected').filter((field) => field.isSet);
  if (source === undefined || source.get('sources').isUnknown) return undefined;
  const holders = [source, ...source.get('sources').items.flatMap((each) => (each.isUnknown ? each : each.entries))];
  const lists = holders.map((holder) => holder.get('items'));
  const items = lists.flatMap((list) => list.items);
  if (lists.some((list) => list.isUnknown) || items.some((item) => item.get('path').isUnknown)) return undefined;
  const mode = items.findLast((item) => posix.normalize(item.get('path').text ?? '') === path)?.get('mode');
  return mode && !mode.isAbsent ? mode.number : source.get('defaultMode').numberOr(DEFAULT_MODE);
}

/** The files of a volume that lacks this one. */
type FilesIn = (volume: Field, path: string) => ReadonlySet<string> | undefined;

function checkCommand(words: readonly Field[], container: Field, volumes: Declared, filesIn: FilesIn): void {
  const [word, program = ''] = programOf(words) ?? [];
  const folder = program.startsWith('/') ? '/' : container.get('workingDir').text;
  if (!word || !program.includes('/') || program.includes('$(') || !folder?.startsWith('/')) return;
  const [mount, path = ''] = mountOf(posix.join(folder, program), container) ?? [];
  const volume = volumes.find(mount?.get('name').text);
  const files = volume && mount?.get('subPath').isEmpty ? filesIn(volume, path) : undefined;
  if (files && !path.startsWith('..')) {
    const message = `The volume ${volume?.get('name').shown} has no file "${path}", so this can't be run.`;
    return word.report(missingKey, message, suggestDeclared(path, files));
  }
  const mode = volume && modeOf(path, volume);
  if (mode === undefined || (mode & EXECUTABLE) !== 0) return;
  const message = `The volume ${volume?.get('name').shown} gives ${program} the mode 0${mode.toString(8)}, so it can't be run.`;
  const fix = "set the volume's defaultMode to 0755 in octal, which is 493, or run the file with sh.";
  word.report(notExecutable, message, fix);
}

export function checkScripts({ subject, spec }: PodSource, stores: Stores): void {
  if (!spec.has('volumes') || runsOnWindows(spec)) return;
  const volumes = Declared.in('volume', spec.get('volumes'));
  const filesIn: FilesIn = (volume, path) => filesWithout(path, volume, subject, stores);
  for (const container of allContainers(spec)) {
    // Without a command, the arguments go to the image's entrypoint.
    if (container.get('command').isFilled)
      checkCommand(fieldsAt(container, 'command|args[]'), container, volumes, filesIn);
    for (const handler of handlersOf(container))
      checkCommand(fieldsAt(handler, 'exec.command[]'), container, volumes, filesIn);
  }
}

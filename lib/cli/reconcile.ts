/** Undoes what people have changed since the last apply. It goes by the state, so it deploys nothing new. */
import { groupBy } from '../core/group-by';
import type { ProviderUse } from '../project/app-report';
import { counted, printable } from '../report/words';
import { connectAll, providersOf, type WriteOptions } from './connect';
import { remarkLines } from './diff/formats';
import { Secrets } from './diff/secrets';
import { appliedThrough, findDrift } from './drift';
import { describeDrift } from './drift/describe';
import type { Drift } from './drift/drift';
import { inBatches, type Kubectl } from './kubectl';
import { isConfirmed, print, progress } from './output';
import { Project } from './project';
import { planWithState, readState } from './state';
import { type StackFolder, stackFolders } from './terraform';

/** Prints the drift of one stack, under a heading for each cluster. */
async function listDrift(
  project: Project,
  folder: StackFolder,
  connected: readonly { provider: ProviderUse; kubectl: Kubectl }[],
): Promise<Drift[]> {
  progress(`Reading the state of ${folder.name}`);
  const state = await readState(folder);
  const all: Drift[] = [];
  for (const [description, group] of groupBy(connected, ({ kubectl }) => kubectl.description)) {
    const found = await inBatches(group, ({ provider, kubectl }) => {
      const instances = state.filter(({ alias }) => alias === provider.alias);
      return findDrift(kubectl, appliedThrough(provider, instances));
    });
    const places = { cwd: folder.path, folder: project.folder };
    const lines = remarkLines(describeDrift(found.flat(), new Secrets(planWithState({}, state)), places));
    if (lines.length > 0)
      print([`Changed by hand in ${folder.name}, in ${description}:`, ...lines, ''].map(printable).join('\n'));
    all.push(...found.flat());
  }
  return all;
}

/** Gives whether one apply now leaves the cluster as the program says. */
export async function reconcileCommand({ stacks = [], cluster, context, yes }: WriteOptions): Promise<boolean> {
  const project = Project.find();
  const { providers } = project.runValidApp({ synthesizes: true });
  const folders = stackFolders(project, stacks);
  const chosen = providersOf(providers, { cluster }).filter(
    ({ stack, resources }) => resources.length > 0 && folders.some(({ name }) => name === stack),
  );
  const connected = await connectAll(chosen, context);
  const drift: Drift[] = [];
  for (const folder of folders) {
    const own = connected.filter(({ provider }) => provider.stack === folder.name);
    if (own.length > 0) drift.push(...(await listDrift(project, folder, own)));
  }

  const undoable = drift.filter(({ undo }) => undo);
  const isComplete = !drift.some(({ left }) => left);
  if (undoable.length === 0) {
    print(
      drift.length === 0
        ? 'Nothing has been changed by hand.'
        : `There is nothing to undo.${isComplete ? ' Plan and apply.' : ''}`,
    );
    return isComplete;
  }
  if (drift.some(({ change }) => change === 'pending'))
    print('Make sure that no deploy of a pending release is still running.');
  if (!yes && !(await isConfirmed(`Undo ${counted(undoable.length, 'change')}?`))) return false;
  // In turn, since a release lists a Namespace before what is in it.
  for (const { undo } of undoable) await undo?.();
  print(`Undid ${counted(undoable.length, 'change')}. Now plan and apply.`);
  return isComplete;
}

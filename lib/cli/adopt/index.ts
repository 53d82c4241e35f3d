import { groupBy } from '../../core/group-by';
import { marksOf } from '../../helm/marks';
import type { AdoptedObject } from '../../project/app-report';
import { counted, printable } from '../../report/words';
import { connectAll, providersOf, type WriteOptions } from '../connect';
import { handedOver } from '../field-managers';
import { inBatches, type Kubectl } from '../kubectl';
import { isConfirmed, print, progress } from '../output';
import { Project } from '../project';
import { describeAdoption, type Adoption, planAdoptions } from './plan';

/** The records go first: the managers that are handed over may be all that shows an object was in a release. */
async function carryOut(kubectl: Kubectl, adoptions: readonly Adoption[]): Promise<void> {
  await inBatches([...new Set(adoptions.flatMap(({ records }) => records))], (record) => record.save(kubectl));
  await inBatches(adoptions, async ({ live, wanted: { fieldManager, release }, managers, needsMarks }) => {
    if (needsMarks && release) await kubectl.patch(live, { metadata: marksOf(release) });
    if (fieldManager === undefined || managers.length === 0) return;
    await kubectl.update(live, ({ metadata: { managedFields = [] } }) => ({
      metadata: { managedFields: handedOver(managedFields, fieldManager) },
    }));
  });
}

async function adoptIn(kubectl: Kubectl, adopted: readonly AdoptedObject[], yes = false): Promise<boolean> {
  const { adoptions, searched } = await planAdoptions(kubectl, adopted);
  if (searched) {
    progress(
      `You may not list Helm's records in all namespaces, so only those in ${searched.join(', ')} were read. ` +
        'A release elsewhere may still list an object, and delete it.',
    );
  }
  if (adoptions.length === 0) {
    print(printable(`Nothing is left to adopt in ${kubectl.description}.`));
    return !searched;
  }
  print(printable(`To adopt in ${kubectl.description}:`));
  for (const adoption of adoptions) print(`  ${printable(describeAdoption(adoption))}`);
  if (!yes && !(await isConfirmed(`Hand over ${counted(adoptions.length, 'object')}?`))) return false;
  await carryOut(kubectl, adoptions);
  print(`Handed over ${counted(adoptions.length, 'object')}. Now plan and apply.`);
  return !searched;
}

/** Gives whether nothing is left to adopt. */
export async function adoptCommand(options: WriteOptions): Promise<boolean> {
  const { providers } = Project.find().runValidApp();
  const adopting = providersOf(providers, options).filter(
    ({ adopted, unresolved }) => adopted.length + unresolved.length > 0,
  );
  if (adopting.length === 0) print('Nothing to adopt: no construct has "adopt: true".');
  const connected = await connectAll(adopting, options.context);
  const unresolved = adopting.flatMap((provider) => provider.unresolved);
  for (const construct of unresolved) {
    progress(
      `Left out ${construct}: a name is a token (for a variable, set TF_VAR_NAME), or its chart was not rendered.`,
    );
  }
  let isComplete = unresolved.length === 0;
  // Two providers of one cluster may take objects out of one record.
  for (const group of groupBy(connected, ({ kubectl }) => `${kubectl.env.KUBECONFIG} ${kubectl.context}`).values()) {
    const adopted = group.flatMap(({ provider }) => provider.adopted);
    if (group[0] && !(await adoptIn(group[0].kubectl, adopted, options.yes))) isComplete = false;
  }
  return isComplete;
}

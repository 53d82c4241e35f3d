import * as fs from 'node:fs';
import * as path from 'node:path';
import { createInterface } from 'node:readline';
import { counted, printable } from '../../report/words';
import { CommandError } from '../command-error';
import { scratchFolder } from '../files';
import { connectTo, inBatches, type Kubectl } from '../kubectl';
import { print, progress } from '../output';
import { Project } from '../project';
import { handedOver } from './field-managers';
import { describeHandover, type Handover, type LiveObject, planHandovers, readLive } from './plan';

export interface AdoptOptions {
  readonly yes?: boolean;
  readonly cluster?: string;
  readonly context?: string;
}

const ATTEMPTS = 3;

async function isConfirmed(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  try {
    for await (const answer of lines) return /^y(es)?$/i.test(answer.trim());
  } finally {
    lines.close();
  }
  throw new CommandError('\nNo answer came, so nothing was changed. To go on without one, add --yes.');
}

/** With the resourceVersion in the patch, the server refuses it if anyone has written since the object was read. */
async function handOverFields(kubectl: Kubectl, live: LiveObject, fieldManager: string, attempt = 1): Promise<void> {
  const { resourceVersion, managedFields = [], name, namespace } = live.metadata;
  const patch = { metadata: { resourceVersion, managedFields: handedOver(managedFields, fieldManager) } };
  const target = { apiVersion: live.apiVersion, kind: live.kind, metadata: { name, namespace } };
  const file = path.join(scratchFolder(), 'patch.json');
  fs.writeFileSync(file, JSON.stringify(patch));
  try {
    await kubectl.run(['patch', '--filename=-', '--type=merge', `--patch-file=${file}`], JSON.stringify(target));
  } catch (error) {
    if (attempt === ATTEMPTS || !String(error).includes('(Conflict)')) throw error;
    for (const fresh of await readLive(kubectl, [live]))
      await handOverFields(kubectl, fresh, fieldManager, attempt + 1);
  }
}

/** The records go first: what leads to them may be among the fields. */
async function carryOut(kubectl: Kubectl, handovers: readonly Handover[]): Promise<void> {
  for (const record of new Set(handovers.flatMap(({ records }) => records))) {
    await kubectl.run(['replace', '--filename=-', '--validate=false'], JSON.stringify(record.toStored()));
  }
  await inBatches(handovers, async ({ live, wanted: { fieldManager }, managers }) => {
    if (fieldManager !== undefined && managers.length > 0) await handOverFields(kubectl, live, fieldManager);
  });
}

/** Gives whether nothing is left to adopt. */
export async function adoptCommand({ yes, cluster, context }: AdoptOptions): Promise<boolean> {
  const { findings, clusters } = Project.find().runApp();
  if (findings.some(({ severity }) => severity === 'error')) {
    throw new CommandError('The app has errors, so it could not be applied. See them with "npx cdktf-safe-k8s check".');
  }
  const adopting = clusters.filter(({ name, adopted, unresolved }) =>
    cluster === undefined ? adopted.length + unresolved.length > 0 : name === cluster,
  );
  if (adopting.length === 0 && cluster === undefined) {
    print('Nothing to adopt: no construct has "adopt: true".');
    return true;
  }
  let isComplete = true;
  for (const { use, kubectl } of await connectTo(cluster === undefined ? adopting : clusters, cluster, context)) {
    for (const construct of use.unresolved) {
      progress(
        `Left out ${construct}: a name is a token (for a variable, set TF_VAR_NAME), or its chart was not rendered.`,
      );
      isComplete = false;
    }
    const handovers = await planHandovers(kubectl, use.adopted);
    print(
      printable(
        handovers.length === 0
          ? `Nothing is left to adopt in ${kubectl.description}.`
          : `To adopt in ${kubectl.description}:`,
      ),
    );
    if (handovers.length === 0) continue;
    for (const handover of handovers) print(`  ${printable(describeHandover(handover))}`);
    if (yes || (await isConfirmed(`Hand over ${counted(handovers.length, 'object')}?`))) {
      await carryOut(kubectl, handovers);
      print(`Handed over ${counted(handovers.length, 'object')}. Now plan and apply.`);
    } else {
      print('Nothing was changed.');
      isComplete = false;
    }
  }
  return isComplete;
}

import { CommandError } from '../command-error';
import { connectTo } from '../kubectl';
import { Project } from '../project';
import { pullCharts } from './charts';
import { dropUnusedClusters, pullCluster } from './cluster';

export interface PullOptions {
  /** A name, or true for all. */
  readonly cluster?: string | boolean;
  readonly context?: string;
}

export async function pullCommand({ cluster, context }: PullOptions): Promise<void> {
  if (context !== undefined && !cluster) throw new CommandError('--context goes with --cluster.');
  const project = Project.find();
  const report = project.runApp();
  const downloaded = await pullCharts(report, project);
  if (!cluster) return;
  // The new charts render objects of more kinds.
  const { clusters } = downloaded > 0 ? project.runApp() : report;
  const only = cluster === true ? undefined : cluster;
  for (const { use, kubectl } of await connectTo(clusters, only, context))
    await pullCluster(use, kubectl, project.folder);
  if (only === undefined) dropUnusedClusters(clusters, project.folder);
}

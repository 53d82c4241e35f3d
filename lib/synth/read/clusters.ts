/** Which cluster a resource goes to, and what `pull` has saved for the app. */
import type { TerraformProvider, TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { once, oncePer, oncePerObject } from '../../core/once';
import { type Cluster, DEFAULT_CLUSTER } from '../../kubernetes/cluster';
import { folderHolding, ProjectFolder } from '../../project/folder';
import { readSavedCluster, type SavedCluster, withSavedCluster } from '../../project/saved-cluster';
import type { InheritedSettings } from '../settings';
import { providersIn } from '../stack-tree';
import { clustersOfProviders, providerKey, providerKeyOf } from './provider-clusters';

interface AppFolder {
  readonly folder: ProjectFolder;
  readonly hasClusters: boolean;
  readonly saved: (cluster: string) => SavedCluster | undefined;
}

const folderOfRoot = oncePerObject((root: IConstruct): AppFolder => {
  const config: unknown = root.node.tryGetContext('cdktfJsonPath');
  const project = typeof config === 'string' ? path.dirname(config) : folderHolding('cdktf.json');
  const folder = new ProjectFolder(path.resolve(project ?? ''));
  return {
    folder,
    hasClusters: fs.existsSync(folder.clusters),
    saved: oncePer((name) => readSavedCluster(folder.clusterFolder(name))),
  };
});

/** Beside cdktf.json, which the cdktf CLI names, and which is otherwise sought from the working directory upwards. */
export function projectFolderOf(scope: IConstruct): ProjectFolder {
  return folderOfRoot(scope.node.root).folder;
}

/** The clusters of one stack. */
export class StackClusters {
  private readonly providers = once(() => providersIn(this.stack));
  private readonly clusters = once(() => clustersOfProviders(this.stack));
  private readonly merged = oncePer((settings: InheritedSettings) =>
    oncePer((name: string): InheritedSettings => {
      const cluster = folderOfRoot(this.stack.node.root).saved(name);
      if (cluster) return withSavedCluster(settings, cluster, settings.kubernetes);
      return { ...settings, target: { ...settings.target, clusterNotPulled: name } };
    }),
  );

  constructor(readonly stack: TerraformStack) {}

  providerOf(resource: TerraformResource): TerraformProvider | undefined {
    const key = providerKeyOf(resource);
    return this.providers().find((each) => providerKey(each.terraformResourceType, each.alias) === key);
  }

  /** The cluster that a Kubernetes or Helm provider of the stack reaches. `alias` is `''` for the default provider. */
  ofProvider(type: string, alias: string): Cluster {
    return this.at(providerKey(type, alias));
  }

  all(): Cluster[] {
    return [...new Set(this.clusters().values())];
  }

  of(resource: TerraformResource): Cluster {
    return this.at(providerKeyOf(resource));
  }

  private at(provider: string): Cluster {
    return this.clusters().get(provider) ?? { name: DEFAULT_CLUSTER, key: `${this.stack.node.path} ${provider}` };
  }

  nameOf(resource: TerraformResource, settings: InheritedSettings): string {
    const cluster = this.of(resource);
    return cluster.isNamed ? cluster.name : (settings.cluster ?? cluster.name);
  }

  /** A resource's settings with the version, the APIs and the CRDs of its cluster, if that has been pulled. */
  withSaved(resource: TerraformResource, settings: InheritedSettings): InheritedSettings {
    // Until some cluster is pulled, a name only says which stacks go together.
    if (!folderOfRoot(this.stack.node.root).hasClusters) return settings;
    return this.merged(settings)(this.nameOf(resource, settings));
  }
}

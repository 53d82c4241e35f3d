import { ControlPlane, type ControlPlaneOptions } from '../../scripts/cluster/control-plane';
import { Workspace, type WorkspaceOptions } from '../../scripts/cluster/workspace';

/** A control plane that runs while the tests of this file or `describe` do. */
export function useCluster(options: ControlPlaneOptions = {}) {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await ControlPlane.start(options);
  });
  afterAll(() => plane?.stop());
  return {
    get plane() {
      return plane;
    },
    get api() {
      return plane.api;
    },
    workspace: (workspaceOptions?: WorkspaceOptions) => new Workspace(plane, workspaceOptions),
    /** The live object, or undefined. */
    get: (apiVersion: string, kind: string, name: string, namespace = 'default') =>
      plane.api.get({ apiVersion, kind, metadata: { name, namespace } }),
  };
}

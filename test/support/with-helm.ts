import { tool } from '../../scripts/cluster/tools';

process.env.SAFE_K8S_HELM = tool('helm');

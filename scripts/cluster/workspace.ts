import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import type { Json } from './api';
import type { ControlPlane } from './control-plane';
import { NEWER_PROVIDERS, newerProvidersPrefix, testsUseNewerProviders } from './newer-providers';
import { run, type RunResult, succeeded } from './run';
import { oldestTerraform, tool, toolsPrefix } from './tools';

export interface WorkspaceOptions {
  readonly program?: 'terraform' | 'tofu' | 'oldest terraform';
  /** Synthesize cdk.tf, not cdk.tf.json. */
  readonly hcl?: boolean;
  /** Use NEWER_PROVIDERS. By default, only if the environment has TEST_NEWER_PROVIDERS=1. */
  readonly newerProviders?: boolean;
}

/** Adds a test's constructs to a stack that has both providers. */
export type Program = (stack: TerraformStack) => void;

/** These change no result of a run. */
const LESS_CPU = {
  // The provider spends much of its time collecting garbage.
  GOGC: '400',
  // Each run starts each provider three or four times, and would make two key pairs each time.
  TF_DISABLE_PLUGIN_TLS: '1',
  // The providers would trace every call, for Terraform to parse and drop.
  TF_LOG_SDK: 'off',
};

/** Writes a CLI configuration that takes providers from the pinned packages alone, and gives the variables for it. */
export function offlineTerraformEnv(directory: string, prefixes = [toolsPrefix()]): NodeJS.ProcessEnv {
  const mirror = path.join(directory, 'mirror');
  const config = path.join(directory, 'terraformrc');
  for (const prefix of prefixes) {
    const plugins = path.join(prefix, 'plugins', 'registry.terraform.io');
    // Terraform follows a link only where it stands for one platform's package.
    const packages = fs.readdirSync(plugins, { recursive: true, encoding: 'utf8' });
    for (const platform of packages.filter((entry) => entry.split(path.sep).length === 4)) {
      for (const host of ['registry.terraform.io', 'registry.opentofu.org']) {
        const link = path.join(mirror, host, platform);
        fs.mkdirSync(path.dirname(link), { recursive: true });
        fs.symlinkSync(path.join(plugins, platform), link);
      }
    }
  }
  fs.writeFileSync(config, `provider_installation {\n  filesystem_mirror {\n    path = "${mirror}"\n  }\n}\n`);
  return { ...LESS_CPU, TF_CLI_CONFIG_FILE: config, CHECKPOINT_DISABLE: '1', TF_IN_AUTOMATION: '1', TF_INPUT: '0' };
}

/** One Terraform state on a control plane, taken through synth, plan and apply as often as a test likes. */
export class Workspace {
  /** Values for the stack's variables. */
  variables: Record<string, unknown> = {};
  /** A workspace that is made with them has the older ones too, so a test may go from those to these. */
  newerProviders: boolean;
  readonly directory: string;
  private readonly env: NodeJS.ProcessEnv;
  private lastProgram?: Program;
  private readonly initialised = new Set<string>();

  constructor(
    plane: ControlPlane,
    private readonly options: WorkspaceOptions = {},
  ) {
    this.directory = fs.mkdtempSync(path.join(plane.directory, 'workspace-'));
    this.newerProviders = options.newerProviders ?? testsUseNewerProviders;
    const prefixes = [toolsPrefix(), ...(this.newerProviders ? [newerProvidersPrefix()] : [])];
    this.env = { ...plane.env, ...offlineTerraformEnv(this.directory, prefixes) };
  }

  /** A stack with both providers and its state in this workspace. `synth` makes the one named `main`. */
  addStack(app: App, name: string): TerraformStack {
    const stack = new TerraformStack(app, name);
    new LocalBackend(stack, { path: path.join(this.directory, `${name}.tfstate`) });
    new KubernetesProvider(stack, 'kubernetes');
    new HelmProvider(stack, 'helm');
    for (const [provider, version] of Object.entries(this.newerProviders ? NEWER_PROVIDERS : {})) {
      stack.addOverride(`terraform.required_providers.${provider}.version`, version);
    }
    return stack;
  }

  /** For a large stack: the local backend prints the whole state anew after each resource. */
  keepStateInCluster(stack: TerraformStack): void {
    const kubernetes = { secret_suffix: `${path.basename(this.directory).toLowerCase()}-state` };
    stack.addOverride('terraform.backend', { local: undefined, kubernetes });
  }

  synth(program: Program): void {
    this.lastProgram = program;
    // Only this variable switches cdktf's synthesizer to HCL.
    if (this.options.hcl) process.env.SYNTH_HCL_OUTPUT = 'true';
    try {
      // For a move or an import, cdktf's validation would run whichever terraform is on the PATH.
      const app = new App({ outdir: path.join(this.directory, 'out'), stackTraces: false, skipValidation: true });
      program(this.addStack(app, 'main'));
      app.synth();
    } finally {
      delete process.env.SYNTH_HCL_OUTPUT;
    }
  }

  /** The path of each resource's construct, by its address in the JSON that `synth` last wrote. */
  constructPaths(): Map<string, string> {
    const file = path.join(this.directory, 'out', 'stacks', 'main', 'cdk.tf.json');
    const { resource = {} } = JSON.parse(fs.readFileSync(file, 'utf8'));
    return new Map(
      Object.entries<Json>(resource).flatMap(([type, blocks]) =>
        Object.entries<Json>(blocks).flatMap(([id, block]) =>
          block['//'] ? [[`${type}.${id}`, block['//'].metadata.path] as const] : [],
        ),
      ),
    );
  }

  async terraform(args: readonly string[], stack = 'main', env: NodeJS.ProcessEnv = {}): Promise<RunResult> {
    const { program: name = 'terraform' } = this.options;
    const program = name === 'oldest terraform' ? oldestTerraform() : tool(name);
    const cwd = path.join(this.directory, 'out', 'stacks', stack);
    fs.writeFileSync(path.join(cwd, 'terraform.tfvars.json'), JSON.stringify(this.variables));
    if (!this.initialised.has(stack)) {
      succeeded(await run(program, ['init', '-no-color'], { cwd, env: this.env }));
      // Each run would spend a seventh of its time on checking the providers against these.
      const lock = path.join(cwd, '.terraform.lock.hcl');
      fs.writeFileSync(lock, fs.readFileSync(lock, 'utf8').replace(/hashes = \[[^\]]*\]/g, ''));
    }
    this.initialised.add(stack);
    return run(program, args, { cwd, env: { ...this.env, ...env } });
  }

  apply(stack?: string): Promise<RunResult> {
    return this.terraform(['apply', '-auto-approve', '-no-color'], stack);
  }

  /** The code is 0 for an empty plan, 2 for changes and 1 for an error. */
  plan(stack?: string): Promise<RunResult> {
    return this.terraform(['plan', '-detailed-exitcode', '-no-color'], stack);
  }

  /** Synthesizes the last program again with leave to delete what is protected. */
  allowDeletion(): void {
    process.env.SAFE_K8S_ALLOW_DELETION = 'all';
    try {
      if (this.lastProgram) this.synth(this.lastProgram);
    } finally {
      delete process.env.SAFE_K8S_ALLOW_DELETION;
    }
  }

  destroy(stack?: string): Promise<RunResult> {
    return this.terraform(['destroy', '-auto-approve', '-no-color'], stack);
  }

  /** The planned actions by address, for the resources that have any. */
  async plannedActions(): Promise<Record<string, string[]>> {
    succeeded(await this.terraform(['plan', '-no-color', '-out=plan']));
    const plan: Json = JSON.parse(succeeded(await this.terraform(['show', '-json', 'plan'])).stdout);
    const changes = (plan.resource_changes ?? []).filter((entry: Json) => entry.change.actions[0] !== 'no-op');
    return Object.fromEntries(changes.map((entry: Json) => [entry.address, entry.change.actions]));
  }

  /** Synthesizes, applies, and throws unless the next plan is empty. Returns all that Terraform printed. */
  async deploy(program: Program): Promise<string> {
    this.synth(program);
    return succeeded(await this.apply()).output + succeeded(await this.plan()).output;
  }
}

import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import type { TerraformStack } from 'cdktf';
import { Checks, UnsafeConfigError } from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import type { Json } from '../../cluster/api';
import type { Program, Workspace } from '../../cluster/workspace';

/** Adds the constructs of one trial. */
export type Entry = (scope: Construct, provider: KubernetesProvider) => unknown;

export interface Failure {
  readonly stage: 'synth' | 'plan' | 'apply' | 'second plan' | 'comparison';
  /** At synth, each error as `rule path`, one a line. */
  readonly detail: string;
}

export interface BatchResult {
  readonly failures: Map<string, Failure>;
  /** What the first plan was to do to each entry's manifests: `create`, `update`, `replace` or `delete`. */
  readonly actions: Map<string, string>;
}

/** Each instance of the provider limits its own request rate. */
const PROVIDERS = 3;

interface Report {
  readonly errors: Map<string, string>;
  readonly actions: Map<string, string>;
}

/** Many independent trials in one Terraform state, where one that fails doesn't hold up the rest. */
export class Batch {
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly prepare?: Program,
  ) {}

  /** Synthesizes, plans, applies and plans again. An entry that fails is left out from then on, and so destroyed. */
  async deploy(entries: ReadonlyMap<string, Entry>): Promise<BatchResult> {
    const failures = new Map<string, Failure>();
    const { actions } = await this.planWithout(failures, entries, 'plan');
    const { errors } = await this.terraform(['apply', 'plan']);
    for (const [id, detail] of errors) failures.set(id, failures.get(id) ?? { stage: 'apply', detail });

    const second = await this.planWithout(failures, entries, 'second plan');
    for (const [id, action] of second.actions) {
      if (!failures.has(id)) failures.set(id, { stage: 'second plan', detail: `It would ${action} the object.` });
    }
    return { failures, actions };
  }

  /** What a plan would do now, by entry. */
  async drift(): Promise<Map<string, string>> {
    const { errors, actions } = await this.terraform(['plan']);
    return new Map([...actions, ...errors]);
  }

  private async planWithout(
    failures: Map<string, Failure>,
    entries: ReadonlyMap<string, Entry>,
    stage: Failure['stage'],
  ): Promise<Report> {
    for (;;) {
      this.synthWithout(failures, entries);
      // Each refresh is dear, and the second plan shows any that would matter to the first.
      const report = await this.terraform(['plan', '-out=plan', `-refresh=${stage === 'second plan'}`]);
      if (report.errors.size === 0) return report;
      for (const [id, detail] of report.errors) {
        if (failures.has(id)) throw new Error(`${id} can't even be destroyed: ${detail}`);
        failures.set(id, { stage, detail });
      }
    }
  }

  private synthWithout(failures: Map<string, Failure>, entries: ReadonlyMap<string, Entry>): void {
    const program = (stack: TerraformStack): void => {
      this.prepare?.(stack);
      Checks.of(stack).allowDeletion();
      this.workspace.keepStateInCluster(stack);
      const providers = Array.from(
        { length: PROVIDERS },
        (_, index) => new KubernetesProvider(stack, `lane${index}`, { alias: `lane${index}` }),
      );
      [...entries].forEach(([id, entry], index) => {
        if (failures.has(id)) return;
        entry(new Construct(stack, id), providers[index % PROVIDERS] as KubernetesProvider);
      });
    };
    try {
      this.workspace.synth(program);
    } catch (error) {
      if (!(error instanceof UnsafeConfigError)) throw error;
      for (const { construct, rule, path } of error.findings.filter(({ severity }) => severity === 'error')) {
        const id = construct.split('/')[1] ?? '';
        failures.set(id, { stage: 'synth', detail: `${failures.get(id)?.detail ?? ''}${rule} ${path}\n` });
      }
      this.workspace.synth(program);
    }
    for (const [address, path] of this.workspace.constructPaths()) this.owners.set(address, path.split('/')[1] ?? '');
  }

  private async terraform([command = '', ...rest]: readonly string[]): Promise<Report> {
    const { code, stdout, output } = await this.workspace.terraform([command, '-json', ...rest]);
    const report: Report = { errors: new Map(), actions: new Map() };
    const events: Json[] = stdout.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
    for (const { type, change, diagnostic } of events) {
      if (type === 'planned_change' && change.resource.resource_type !== 'terraform_data') {
        report.actions.set(this.owners.get(change.resource.addr) ?? change.resource.addr, change.action);
      } else if (type === 'diagnostic' && diagnostic.severity === 'error') {
        const text = `${diagnostic.summary}: ${diagnostic.detail}`;
        const id = this.owners.get(diagnostic.address ?? /\bkubernetes_manifest\.[\w-]+/.exec(text)?.[0]);
        if (id === undefined) throw new Error(`Terraform failed outside any one trial: ${text}`);
        report.errors.set(id, `${report.errors.get(id) ?? ''}${text}\n`);
      }
    }
    if (code !== 0 && report.errors.size === 0) throw new Error(`Terraform failed:\n${output.slice(-4000)}`);
    return report;
  }
}

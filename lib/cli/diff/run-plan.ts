/** Gets a stack's plan from Terraform, or from a file. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { explainStop } from '../../changes/stops';
import { once } from '../../core/once';
import { ProgramError } from '../../core/programs';
import { isJson, type Value } from '../../core/value';
import { decode } from '../../yaml/decode';
import { CommandError } from '../command-error';
import { scratchFolder } from '../files';
import { planWithState, readState } from '../state';
import type { StackFolder } from '../terraform';
import type { Remark } from './changes';
import type { Plan } from './plan';

export interface Diagnostic {
  readonly severity: string;
  readonly summary: string;
  readonly detail?: string;
  readonly address?: string;
}

export interface PlanResult {
  /** Of a plan that failed, as much as Terraform had worked out. */
  readonly plan: Plan;
  readonly errors: readonly Diagnostic[];
  /** The cdk.tf.json that was planned. A saved plan may be of another synth, and so has none. */
  readonly configuration?: () => Value;
}

async function show(stack: StackFolder, file: string): Promise<Plan> {
  return JSON.parse(await stack.terraform(['show', '-json', '-no-color', file])) as Plan;
}

function errorsIn({ stdout, message }: ProgramError): Diagnostic[] {
  const errors = stdout
    .split('\n')
    .filter((line) => line.includes('"diagnostic"') && isJson(line))
    .flatMap((line) => (JSON.parse(line) as { diagnostic?: Diagnostic }).diagnostic ?? [])
    .filter(({ severity }) => severity === 'error');
  return errors.length > 0 ? errors : [{ severity: 'error', summary: message }];
}

export async function runPlan(stack: StackFolder, flags: readonly string[]): Promise<PlanResult> {
  const file = path.join(scratchFolder(), 'plan');
  let errors: Diagnostic[] = [];
  let isEmpty = false;
  try {
    // A lock would be a write, would hold up a deploy, and would stay if this is cancelled.
    const events = await stack.terraform(['plan', '-json', '-input=false', '-lock=false', `-out=${file}`, ...flags]);
    isEmpty = events.includes('"type":"change_summary"') && !events.includes('"type":"planned_change"');
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    errors = errorsIn(error);
  }
  const source = path.join(stack.path, 'cdk.tf.json');
  const configuration = once(() =>
    fs.existsSync(source) ? (JSON.parse(fs.readFileSync(source, 'utf8')) as Value) : null,
  );
  try {
    // `show` starts the providers again, which takes a third as long as a small plan.
    const plan = isEmpty ? {} : await show(stack, file);
    const isWhole = !isEmpty && errors.length === 0;
    return { plan: isWhole ? plan : planWithState(plan, await readState(stack)), errors, configuration };
  } catch (error) {
    if (errors.length === 0) throw error;
    return { plan: {}, errors };
  } finally {
    fs.rmSync(file, { force: true });
  }
}

/** Protection stops a plan by `prevent_destroy`, or by a condition whose message says all. Other conditions refuse it. */
export function explainError({
  address,
  summary,
  detail = '',
}: Diagnostic): Remark & { list: 'stops' | 'refusals' | 'errors' } {
  const stop = explainStop(detail);
  if (stop)
    return { list: 'stops', message: stop.message + (stop.consent ? `\nTo allow it, call ${stop.consent}.` : '') };
  const [, unset] = /variable "(.*)" is not set/.exec(detail) ?? [];
  // Terraform advises -var, which this command doesn't have.
  if (unset)
    return {
      list: 'errors',
      message: `The variable "${unset}" is not set. Set TF_VAR_${unset}, or put it in terraform.tfvars beside cdktf.json.`,
    };
  if (!/^Resource (?:pre|post)condition failed/.test(summary)) {
    return { list: 'errors', subject: address, message: `${summary}\n${detail}`.trim() };
  }
  const isProtection = address?.startsWith('terraform_data.') || detail.includes('allowDeletion');
  // The message of a lookup names its object.
  const subject = address?.startsWith('data.kubernetes_resources.') ? undefined : address;
  return isProtection ? { list: 'stops', message: detail } : { list: 'refusals', subject, message: detail };
}

/** Terraform's own format is a zip archive. */
export const isBinaryPlan = (file: string): boolean => fs.readFileSync(file).subarray(0, 2).toString() === 'PK';

/** A file of `terraform plan -out`, or what `terraform show -json` has made of one. */
export async function readPlan(stack: StackFolder, file: string): Promise<PlanResult> {
  const fromJson = (): Plan => {
    const text = decode(fs.readFileSync(file), file);
    const plan = typeof text === 'string' && isJson(text) ? (JSON.parse(text) as Plan | null) : undefined;
    if (plan === undefined)
      throw new CommandError(`${file} is neither a file of "terraform plan -out" nor valid JSON.`);
    if (plan?.planned_values || plan?.resource_changes) return plan;
    throw new CommandError(
      `${file} is not a plan. Give a file of "terraform plan -out", or its "terraform show -json".`,
    );
  };
  const plan = isBinaryPlan(file) ? await show(stack, path.resolve(file)) : fromJson();
  const summary = 'This plan failed, and its file does not say why. Run the command without --plan.';
  return { plan, errors: plan.errored ? [{ severity: 'error', summary }] : [] };
}

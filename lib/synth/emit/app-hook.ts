import { App, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { skippedIn } from '../../check/skipped';
import { sharedSymbol } from '../../core/shared-symbol';
import type { ReportRequest } from '../../project/app-report';
import { REPORT_VARIABLE } from '../../project/folder';
import { formatSkipped } from '../../report/skipped';
import { formatReport } from '../../report/text';
import { UnsafeConfigError } from '../../report/unsafe-config-error';
import { intercept, onChildAdded, runAspectsEarly } from '../../terraform/internals/intercept';
import { takeOverPrinting } from '../../terraform/internals/printing';
import { CONSENT_VARIABLE } from '../changes/allowed-deletions';
import { CheckedApp, type StackResult } from '../check-app';
import { ownSettings } from '../settings';
import { stacksIn } from '../stack-tree';
import { StackHook } from './stack-hook';

const APP_HOOK: unique symbol = sharedSymbol('app-hook') as never;

/** Other stacks may belong to another version of the library, which checks them itself. */
function hookedAmong(stacks: TerraformStack[]): TerraformStack[] {
  return process.env[CONSENT_VARIABLE]
    ? stacks
    : stacks.filter((stack) => StackHook.isOn(stack) || stack.node.scopes.some(ownSettings));
}

function checkEach(app: App, stacks: readonly TerraformStack[]): StackResult[] {
  const checked = new CheckedApp(app, { phase: 'linked' });
  const needed = checked.neededStacks();
  if (needed.size > 0) (require('../order/stacks') as typeof import('../order/stacks')).addStackDependencies(needed);
  return stacks.map((stack) => StackHook.of(stack).keep(checked.resultOf(stack)));
}

/** Checks all the stacks, and throws one error with the findings of them all if any is refused. */
function checkAll(app: App, stacks: readonly TerraformStack[]): void {
  const request = process.env[REPORT_VARIABLE];
  const commandLine = (): typeof import('../command-line') => require('../command-line/index');
  const results =
    request === undefined
      ? checkEach(app, stacks)
      : commandLine().answerCommandLine(app, JSON.parse(request) as ReportRequest, () => checkEach(app, stacks));
  const skipped = formatSkipped(skippedIn(results.flatMap(({ resources, audited }) => [...resources, ...audited])));
  if (skipped !== undefined) console.warn(skipped);
  const reports = stacks
    .map((stack, index) => ({ name: stack.node.id, findings: results[index]?.findings ?? [] }))
    .filter(({ findings }) => findings.length > 0);
  const refused = reports.filter(({ findings }) => findings.some(({ severity }) => severity === 'error'));
  if (refused[0] === undefined) return;
  // A terminal shows the end, so the errors go there.
  const ordered = [...reports.filter((report) => !refused.includes(report)), ...refused];
  const text = ordered.map(({ name, findings }) => formatReport(name, findings)).join('\n\n');
  throw new UnsafeConfigError(
    refused[0].name,
    reports.flatMap(({ findings }) => findings),
    text,
  );
}

/** cdktf prepares all stacks, and then has each stack's synthesizer write it. This checks them in between. */
function synthChecked(app: App, synth: () => void): void {
  const stacks = stacksIn(app);
  const [first] = stacks;
  if (first === undefined) return synth();
  const undo: (() => void)[] = [];
  const restore = intercept(first, {
    synthesizer: {
      synthesize(session) {
        restore();
        undo.push(runAspectsEarly(stacks));
        // An Aspect may have given a stack its first safe construct.
        const hooked = hookedAmong(stacksIn(app));
        for (const stack of hooked) undo.push(takeOverPrinting(stack), () => StackHook.of(stack).forgetCheck());
        checkAll(app, hooked);
        first.synthesizer.synthesize(session);
      },
    },
  });
  try {
    for (const stack of hookedAmong(stacks)) StackHook.of(stack);
    synth();
  } finally {
    restore();
    for (const each of undo) each();
  }
}

/** Has the `synth` of a construct's App check every stack before it writes any. */
function hookApp(scope: IConstruct): void {
  const app: IConstruct & { [APP_HOOK]?: true } = scope.node.root;
  if (app[APP_HOOK]) return;
  app[APP_HOOK] = true;
  if (!App.isApp(app)) return;
  const { synth } = app;
  intercept(app, { synth: () => synthChecked(app, () => synth.call(app)) });
}

/** The environment's consent also reaches an App that has lost its last safe construct, if it still loads the library. */
export function hookAppsOnConsent(): void {
  const { synth } = App.prototype;
  intercept(App.prototype, {
    synth(this: App) {
      if (APP_HOOK in this || !process.env[CONSENT_VARIABLE]) return synth.call(this);
      hookApp(this);
      (this as App).synth();
    },
  });
}

/** Hooks a stack and its App. */
export function hookStack(stack: TerraformStack): void {
  if (StackHook.isOn(stack)) return;
  StackHook.of(stack);
  hookApp(stack);
}

/**
 * Hooks the stack that holds a construct, and all stacks below it, those yet to be made too.
 * An Aspect can't do this: cdktf never runs those of the App.
 */
export function hookStacksAround(scope: IConstruct): void {
  hookApp(scope);
  for (const stack of stacksIn(scope)) StackHook.of(stack);
  const holder = scope.node.scopes.findLast(TerraformStack.isStack);
  if (holder) return void StackHook.of(holder);

  onChildAdded(scope, (child) => {
    // Its constructor is still running, so it has yet to get the mark of a stack.
    if ('prepareStack' in child) StackHook.of(child as TerraformStack);
  });
}

import { toHcl } from '../../core/hcl';
import type { ResourceOutput } from '../../providers/resource-output';
import { toTemplate } from '../../terraform/encode/json';
import type { Format } from './write-resource';

interface Lifecycle {
  ignore_changes?: unknown;
  postcondition?: unknown;
}

// The forms in which cdktf's HCL renderer prints blocks, and an expression with no quotes around it.
const asHclBlocks = (bodies: readonly unknown[]): object => ({ type: 'list', isBlock: true, value: bodies });
const asHclExpression = (hcl: string): object => ({ type: 'reference', value: hcl });

/** Adds to the lifecycle that the user gave. In HCL it leaves that in a form that only cdktf's renderer can read. */
export function addLifecycle(body: Record<string, unknown>, output: ResourceOutput, format: Format): void {
  const { ignoreChanges = [], postconditions = [] } = output;
  if (ignoreChanges.length + postconditions.length === 0) return;
  const lifecycle: Lifecycle = { ...(body.lifecycle as Lifecycle) };
  if (ignoreChanges.length > 0 && lifecycle.ignore_changes !== 'all') {
    const paths = [lifecycle.ignore_changes ?? [], ignoreChanges].flat();
    lifecycle.ignore_changes = format === 'hcl' ? asHclExpression(`[${paths.join(', ')}]`) : paths;
  }
  if (postconditions.length > 0) {
    const added = postconditions.map(({ condition, message }) =>
      format === 'hcl'
        ? { condition: asHclExpression(condition), error_message: asHclExpression(toHcl(message)) }
        : { condition: `\${${condition}}`, error_message: toTemplate(message) },
    );
    const all = [lifecycle.postcondition ?? [], added].flat();
    lifecycle.postcondition = format === 'hcl' ? asHclBlocks(all) : all;
  }
  body.lifecycle = format === 'hcl' ? asHclBlocks([lifecycle]) : lifecycle;
}

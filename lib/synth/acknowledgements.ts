import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { nearest } from '../core/suggest';
import { unusedAcknowledgement } from '../rules/constructs/rules';
import type { FindingCollector } from '../check/finding-collector';
import { type Acknowledgement, ownSettings } from './settings';
import { stacksIn } from './stack-tree';

function fixFor({ rule }: Acknowledgement): string {
  // The catalogue loads every rule.
  const { RULES } = require('../rules/catalogue') as typeof import('../rules/catalogue');
  const known = RULES.find(({ id }) => id === rule);
  if (known) return known.mandatory ? "remove it: this rule can't be acknowledged." : 'remove it, or correct its path.';
  const ids = RULES.map(({ id }) => id);
  const meant = nearest(rule, ids);
  return meant === undefined ? 'remove it, or correct its rule or path.' : `did you mean ${meant}?`;
}

/**
 * Warns of the acknowledgements that match nothing. One that is set above the stack may match in another stack,
 * so the last stack below it looks through the others.
 */
export function reportUnusedAcknowledgements(
  stack: TerraformStack,
  constructs: readonly IConstruct[],
  ledger: FindingCollector,
  usedIn: (other: TerraformStack) => ReadonlySet<Acknowledgement>,
): void {
  const unusedAt = (scope: IConstruct): Acknowledgement[] =>
    ownSettings(scope)?.acknowledgements.filter((given) => !ledger.used.has(given)) ?? [];
  const unused = constructs.flatMap(unusedAt);
  for (const scope of stack.node.scopes.slice(0, -1)) {
    let candidates = unusedAt(scope);
    const others = candidates.length > 0 ? stacksIn(scope) : [];
    if (others.pop() !== stack) continue;
    for (const other of others) {
      if (candidates.length === 0) break;
      const used = usedIn(other);
      candidates = candidates.filter((given) => !used.has(given));
    }
    unused.push(...candidates);
  }
  for (const given of unused) {
    const { scope, callSite, rule, path } = given;
    const message = `The acknowledgement of ${rule}${path === undefined ? '' : ` at ${path}`} matches no finding.`;
    ledger.place(scope, { owner: scope, callSite }).report(unusedAcknowledgement, [], message, fixFor(given));
  }
}

import { types } from 'node:util';
import { assertArgument, assertOptions } from '../core/arguments';
import type { Reporter } from '../core/finding';
import { parsePath } from '../core/path';
import { Unknown } from '../core/unknown';
import { isRecord, type ValueMap } from '../core/value';
import { mergeLayers } from '../helm/values/merge';
import type { CheckedObject } from '../rules/checked-object';
import { ruleFailed } from '../rules/props/rules';
import { type ObjectIndex, TERMS } from '../rules/wiring/object-index';
import type { CheckedInput } from './check-resource';
import type { ObjectQuery, RuleContext } from './custom-rule';
import type { Origin } from './input';
import { withLiterals } from './literal-names';
import { namedObjectsOf } from './objects-of';

/** For {@link RuleContext.objects}. A rule may pass on a token that it was given, which equals only itself. */
function queryObjects(
  index: ObjectIndex,
  query: ObjectQuery,
  except?: CheckedObject,
): ReturnType<RuleContext['objects']> {
  const { namespace, ...checked } = isRecord(query) ? query : {};
  assertArgument(isRecord(query), 'objects takes { kind, namespace, labels }', query);
  assertOptions('objects', checked, { kind: 'string', namespace: 'string', labels: 'object' });
  const { kind, labels } = checked as ObjectQuery;
  const terms = [
    ...(kind === undefined ? [] : [TERMS.kind(kind)]),
    ...(namespace === undefined ? [] : [TERMS.namespace(namespace as string)]),
    ...Object.entries(labels ?? {}).map(([key, value]) => TERMS.label(key, value)),
  ];
  const found = index.byLabel().having(...terms);
  return found.map(({ subject }) => subject.normalised).filter((object) => object !== except?.normalised);
}

function runRules(
  { owner: construct, settings }: Origin,
  method: 'check' | 'checkRelease',
  input: ValueMap,
  reporter: Reporter,
  objects: RuleContext['objects'],
  template?: string,
): void {
  for (const rule of settings.rules) {
    const info = { id: rule.id, severity: rule.severity ?? 'error', summary: '', onCreate: 'forbidden' } as const;
    try {
      const result: unknown = rule[method]?.(input, {
        construct,
        objects,
        template,
        report(finding) {
          const { path = [], message, fix } = finding;
          const isWhole = typeof message === 'string' && typeof fix === 'string';
          assertArgument(isWhole, 'report takes { path, message, fix }', finding);
          reporter.report(info, typeof path === 'string' ? parsePath(path) : path, message, fix);
        },
        isToken: (value) => value instanceof Unknown,
      });
      if (types.isPromise(result)) {
        result.catch(() => undefined);
        const message = `The rule ${rule.id} is async, and synth cannot wait for it.`;
        reporter.report(ruleFailed, [], message, 'make it synchronous.');
      }
    } catch (error) {
      const fix = 'correct the rule: any field may be missing, and any value may be a token.';
      reporter.report(ruleFailed, [], `The rule ${rule.id} threw ${String(error)}`, fix);
    }
  }
}

/** `index` holds the objects of the input's cluster. */
export function runCustomRules(checked: CheckedInput, index: ObjectIndex): void {
  const { origin } = checked.input;
  const { release } = checked;
  if (origin.settings.rules.length === 0) return;
  for (const subject of namedObjectsOf(checked)) {
    const { normalised, context, rendered } = subject;
    const others: RuleContext['objects'] = (query = {}) => queryObjects(index, query, subject);
    runRules(origin, 'check', normalised, context.reporter, others, rendered?.file);
  }
  if (release === undefined) return;
  const values = mergeLayers(release.layers.flatMap((layer) => (layer.sensitive ? [] : [layer.values])));
  const given = withLiterals<ValueMap>({ ...release.props, values });
  runRules(origin, 'checkRelease', given, release.reporter, (query = {}) => queryObjects(index, query));
}

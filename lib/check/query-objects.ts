import { assertArgument, assertOptions } from '../core/arguments';
import { isRecord } from '../core/value';
import type { CheckedObject } from '../rules/checked-object';
import { type ObjectIndex, TERMS } from '../rules/wiring/object-index';
import type { ObjectQuery, RuleContext } from './custom-rule';

/** For {@link RuleContext.objects}. A rule may pass on a token that it was given, which equals only itself. */
export function queryObjects(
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
  const found =
    terms.length === 0
      ? index.all
      : index
          .byLabel()
          .having(...terms)
          .map(({ subject }) => subject);
  return found.flatMap(({ normalised }) => (normalised === except?.normalised ? [] : [normalised]));
}

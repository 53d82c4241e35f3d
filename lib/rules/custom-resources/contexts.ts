import { mapPaths, type RuleInfo, withReport } from '../../core/finding';
import type { Path } from '../../core/path';
import type { CheckContext } from '../../schema/field';

/** For checking a value as a root of its own, while findings name its real place. */
export function below(context: CheckContext, prefix: Path): CheckContext {
  return { ...context, reporter: mapPaths(context.reporter, (path) => [...prefix, ...path]) };
}

/** Passes on only the findings that `keep` agrees to. */
export function filtered(context: CheckContext, keep: (rule: RuleInfo, path: Path) => boolean): CheckContext {
  const { reporter } = context;
  return {
    ...context,
    reporter: withReport(reporter, (rule, path, ...rest) => keep(rule, path) && reporter.report(rule, path, ...rest)),
  };
}

/** Passes on every finding, and can tell whether there has been an error. */
export function watch(context: CheckContext): { watched: CheckContext; hasErrors: () => boolean } {
  let found = false;
  const watched = filtered(context, ({ severity }) => {
    found ||= severity === 'error';
    return true;
  });
  return { watched, hasErrors: () => found };
}

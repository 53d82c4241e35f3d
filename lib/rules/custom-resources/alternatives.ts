import type { Reporter } from '../../core/finding';
import { formatPath } from '../../core/path';
import { isMap, unknownsIn } from '../../core/value';
import type { CustomSchema } from '../../schema/crd/custom-schema';
import { Field } from '../../schema/field';
import { requiredField } from '../../schema/rules';
import { type Visitor, walk } from '../../schema/walk';
import { below } from './contexts';
import { schemaAlternatives } from './rules';

/** How a value fares against one branch: it fits if it has no fault and nothing is in doubt. */
interface Trial {
  fault?: string;
  inDoubt: boolean;
}

/** Whether a token stands where the branch looks, at this level. */
export function meetsToken(field: Field, branch: CustomSchema): boolean {
  if (field.hasUnknownKey || (branch.enum !== undefined && unknownsIn(field.value).length > 0)) return true;
  if (!isMap(field.value)) return branch.items !== undefined && field.items.some((item) => item.isUnknown);
  const counts = branch.minProperties !== undefined || branch.maxProperties !== undefined;
  return field.entries.some(
    ({ isUnknown, schema, name = '' }) => isUnknown && (counts || schema || branch.required?.includes(name)),
  );
}

function tryBranch(field: Field, branch: CustomSchema, visit: Visitor): Trial {
  const trial: Trial = { inDoubt: false };
  const reporter: Reporter = {
    report: (rule, path, _, fix) => {
      const advice = `${path.length > 0 ? `for ${formatPath(path)}, ` : ''}${fix.replace(/\.$/, '')}`;
      trial.fault ??= rule === requiredField ? `set ${formatPath(path)}` : advice;
    },
    unchecked: () => {
      trial.inDoubt = true;
    },
  };
  walk(Field.root(field.value ?? null, branch, { ...field.context, reporter }), visit);
  return trial;
}

const fits = ({ fault, inDoubt }: Trial): boolean => fault === undefined && !inDoubt;

const isUndecided = ({ fault, inDoubt }: Trial): boolean => fault === undefined && inDoubt;

/** `allOf`, `anyOf`, `oneOf` and `not`. `visit` checks a value against a node of a branch. */
export function checkAlternatives(field: Field, { allOf, anyOf, oneOf, not }: CustomSchema, visit: Visitor): void {
  const attempt = (branch: CustomSchema): Trial => tryBranch(field, branch, visit);
  for (const branch of allOf ?? []) {
    walk(Field.root(field.value ?? null, branch, below(field.context, field.path)), visit);
  }
  for (const branches of [anyOf, oneOf]) {
    if (branches === undefined) continue;
    const trials = branches.map(attempt);
    const fitting = branches.filter((_, index) => fits(trials[index] as Trial));
    if (trials.every(({ fault }) => fault !== undefined)) {
      const ways = [...new Set(trials.map(({ fault }) => fault))].slice(0, 6).join('; or ');
      field.report(schemaAlternatives, `This fits none of the ${trials.length} forms that the CRD takes.`, `${ways}.`);
    } else if (branches === oneOf && fitting.length > 1) {
      const keys = fitting.flatMap(({ required = [] }) => required);
      const fix = keys.length > 1 ? `keep only one of ${keys.join(', ')}.` : 'keep the fields of only one.';
      field.report(schemaAlternatives, `This fits ${fitting.length} forms, and the CRD takes exactly one.`, fix);
    } else if (fitting.length === 0 || (branches === oneOf && trials.some(isUndecided))) {
      field.unchecked("Whether this fits the CRD's alternatives depends on a token.");
    }
  }
  if (not === undefined) return;
  const trial = attempt(not);
  if (fits(trial)) {
    const fix = not.required?.length
      ? `remove ${not.required.join(' or ')}.`
      : "see `not` in the CRD's schema, and change it.";
    field.report(schemaAlternatives, 'This has a form that the CRD rules out.', fix);
  } else if (isUndecided(trial)) {
    field.unchecked('Whether the CRD rules this out depends on a token.');
  }
}

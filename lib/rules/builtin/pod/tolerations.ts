import { type Reporter, SILENT } from '../../../core/finding';
import { isJson, isMap, type Value } from '../../../core/value';
import { builtinType } from '../../../schema/builtin';
import { Field } from '../../../schema/field';
import { invalidFormat, unknownField } from '../../../schema/rules';
import { walk } from '../../../schema/walk';
import { forbidSet } from '../dsl/relations';
import { type Check, fields, forbid, unlessEmpty } from '../dsl/values';
import { labelKey, labelValue } from '../metadata/labels';
import { conflictingFields } from '../rules';
import { needsGateFor } from './gates';

export const toleration: Check = fields({ key: unlessEmpty(labelKey) }, (field) => {
  const [operator, value] = [field.get('operator'), field.get('value')];
  const operatorName = operator.textOr('Equal');
  needsGateFor('TaintTolerationComparisonOperators', operator, 'Gt', 'Lt');
  if (operatorName === 'Exists') forbid(value, 'when the operator is Exists');
  if (operatorName === 'Equal') labelValue(value);
  if (operatorName === 'Equal' && field.get('key').isEmpty) {
    const message = 'A toleration without a key matches every taint, and must say so with the operator Exists.';
    operator.report(conflictingFields, message, 'set a key, or set the operator to Exists.');
  }
  if ((field.get('effect').textOr('') ?? 'NoExecute') !== 'NoExecute') {
    forbidSet(field.get('tolerationSeconds'), 'unless the effect is NoExecute');
  }
});

const USE_THE_FIELD = 'remove the annotation, and set spec.tolerations.';

/** The annotation that came before the field holds the same list as JSON, in which Go passes over unknown keys and ignores case. */
export function checkTolerationsAnnotation(annotation: Field): void {
  if (!annotation.text) return;
  if (!isJson(annotation.text)) return annotation.report(invalidFormat, 'The value is not JSON.', USE_THE_FIELD);
  const report: Reporter['report'] = (rule, _, message) => {
    if (rule !== unknownField) annotation.report(rule, `The tolerations are not valid. ${message}`, USE_THE_FIELD);
  };
  const context = { ...annotation.context, reporter: { ...SILENT, report } };
  const schema = { type: 'array', items: builtinType('core.v1.Toleration', context.target) } as const;
  walk(Field.root(JSON.parse(annotation.text) as Value, schema, context), (item) => {
    if (isMap(item.value) && !Object.keys(item.value).some((key) => /^[A-Z]/.test(key))) toleration(item);
  });
}

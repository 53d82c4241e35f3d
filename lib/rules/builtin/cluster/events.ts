import { QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { demand, maxBytes, requiredName, requiredOneOf, whenSet } from '../dsl/relations';
import { all, type Check, fields, forbid, range, required, unlessEmpty } from '../dsl/values';
import { conflictingFields } from '../rules';

const shortText = all(required, maxBytes(128));

/** The two APIs give the same fields different names. */
function report(controller: string, note: string): Check {
  return fields({
    [controller]: requiredName(QUALIFIED_NAME),
    [note]: maxBytes(1024),
    reportingInstance: shortText,
    action: shortText,
    reason: shortText,
  });
}

function checkNamespace(event: Field, subjectKey: string): void {
  const [own, subjects] = [event.at('metadata', 'namespace').text, event.at(subjectKey, 'namespace')];
  const isLegacy = event.get('eventTime').isAbsent;
  if (!own) return;
  if (own !== 'default' && (isLegacy || own !== 'kube-system')) demand(subjects, `for an Event in ${own}`);
  if (isLegacy && subjects.text && subjects.text !== own) {
    subjects.report(conflictingFields, "This differs from the Event's namespace.", 'make them the same.');
  }
}

const coreReport = report('reportingComponent', 'message');

export const coreEvent: Check = (event) => {
  checkNamespace(event, 'involvedObject');
  if (event.get('eventTime').isSet) coreReport(event);
};

const leftOut: Check = (field) => forbid(field, 'in a new Event');

export const event: Check = fields(
  {
    eventTime: required,
    type: requiredOneOf('Normal', 'Warning'),
    series: whenSet(fields({ count: [required, unlessEmpty(range(2))], lastObservedTime: required })),
    deprecatedCount: leftOut,
    deprecatedFirstTimestamp: leftOut,
    deprecatedLastTimestamp: leftOut,
    deprecatedSource: fields({ component: leftOut, host: leftOut }),
  },
  report('reportingController', 'note'),
  (field) => checkNamespace(field, 'regarding'),
);

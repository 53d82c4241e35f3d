import { type Reporter, SILENT } from '../../../core/finding';
import { formatPath } from '../../../core/path';
import { DNS_LABEL } from '../../../kubernetes/formats/names';
import { SINCE } from '../../../kubernetes/versions';
import { Field } from '../../../schema/field';
import { isValidated, type Visitor, walk } from '../../../schema/walk';
import { requiredName, since } from '../dsl/relations';
import { type Check, each, fields, named, nonNegative, oneOf, unlessEmpty } from '../dsl/values';
import { annotations, labels } from '../metadata/labels';
import { POD_CHECKS } from '../pod';
import { checkPodAnnotations } from '../pod/annotations';
import { claimTemplateName } from '../pod/volume-set';
import { checkStatefulSetStrategy } from './rollouts';

const visitPod: Visitor = (field, { name }) => name !== undefined && POD_CHECKS[name]?.(field);

/** Reports what the checks of pods find as warnings, except what the walker reports even without them. */
function warnOfRefusedPods({ root, context }: Field): void {
  const walkSpec = (report: Reporter['report'], visit?: Visitor): void => {
    const reporter = { ...SILENT, report };
    walk(Field.root(root.value ?? null, root.schema, { ...context, reporter }).at('spec', 'template', 'spec'), visit);
  };
  const undecodable = new Set<string>();
  walkSpec((_, path) => undecodable.add(formatPath(path)));
  walkSpec((rule, path, message, fix) => {
    if (undecodable.has(formatPath(path))) return;
    const outcome = rule.severity === 'error' ? ' The server takes the StatefulSet, and then refuses its pods.' : '';
    context.reporter.report(rule, path, message + outcome, fix, { severity: 'warning' });
  }, visitPod);
}

const validatedPartOfTemplate = fields(
  {
    metadata: fields({ labels, annotations }),
    spec: fields({ restartPolicy: unlessEmpty(oneOf('Always', 'Never', 'OnFailure')) }),
  },
  checkPodAnnotations,
);

/** Before 1.34 the server validates hardly any of the template until it makes a pod from it. */
const template: Check = (field) => {
  if (isValidated(field)) return;
  validatedPartOfTemplate(field);
  warnOfRefusedPods(field);
};

const volumeName = requiredName(DNS_LABEL);
const retention = unlessEmpty(oneOf('Retain', 'Delete'));

export const statefulSetSpec: Check = fields({
  template,
  serviceName: since(SINCE.statefulSetServiceNameValidated, unlessEmpty(named(DNS_LABEL))),
  volumeClaimTemplates: since(
    SINCE.claimTemplateNamesValidated,
    each((claim) => volumeName(claimTemplateName(claim))),
  ),
  updateStrategy: checkStatefulSetStrategy,
  ordinals: fields({ start: nonNegative }),
  persistentVolumeClaimRetentionPolicy: fields({ whenDeleted: retention, whenScaled: retention }),
});

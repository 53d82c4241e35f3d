import { isMap } from '../../../core/value';
import { DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import { asPrefix } from '../../../kubernetes/formats/object-names';
import { dropsFileKeyRef } from '../../../kubernetes/normalise/feature-gates';
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { forbidSet, requiredForm, requiredName, whenSet } from '../dsl/relations';
import { type Check, exactlyOneOf, fields, named, required, type TypeChecks, unlessEmpty } from '../dsl/values';
import { envFieldSelector, resourceSelector } from './downward-api';
import { needsGate } from './gates';
import { PATH_WITHOUT_BACKSTEPS } from './paths';

const ENV_NAME: TextForm = {
  name: 'a name for an environment variable',
  advice: 'use printable ASCII characters other than "=".',
  test: (text) => /^[ -<>-~]+$/.test(text),
};

const OLD_ENV_NAME: TextForm = {
  name: `a name that Kubernetes before 1.${SINCE.RelaxedEnvironmentVariableValidation} takes for an environment variable`,
  advice: 'use letters, digits, "_", "-" and ".", not starting with a digit.',
  test: (text) => /^[-._a-zA-Z][-.\w]*$/.test(text) && text !== '.' && !text.startsWith('..'),
};

const [oldName, newName] = [named(OLD_ENV_NAME), named(ENV_NAME)];
const envName: Check = unlessEmpty((field) =>
  (field.context.target.kubernetes < SINCE.RelaxedEnvironmentVariableValidation ? oldName : newName)(field),
);

const keySelector = fields({ name: requiredName(DNS_SUBDOMAIN), key: requiredForm(DATA_KEY) });
const envSource = fields({ name: requiredName(asPrefix(DNS_SUBDOMAIN)) });

const fileSelector = fields({
  key: [required, envName],
  volumeName: requiredName(DNS_LABEL),
  path: requiredForm(PATH_WITHOUT_BACKSTEPS),
});

const OTHER_SOURCES = ['configMapKeyRef', 'secretKeyRef', 'fieldRef', 'resourceFieldRef'];
const oneOtherSource = exactlyOneOf(...OTHER_SOURCES);
const oneSource = fields(
  { fileKeyRef: whenSet((field) => needsGate('EnvFiles', field)) },
  exactlyOneOf(...OTHER_SOURCES, 'fileKeyRef'),
);

const isFileDropped = (source: Field | undefined): boolean =>
  isMap(source?.value) && dropsFileKeyRef(source.value, source.context.target.kubernetes);

export const ENV_CHECKS: TypeChecks = {
  'core.v1.EnvVar': fields({ name: [required, envName] }, (variable) => {
    if (variable.has('valueFrom') && variable.get('value').isFilled)
      forbidSet(variable.get('valueFrom'), 'beside a value');
  }),
  'core.v1.EnvVarSource': fields({ fieldRef: whenSet(envFieldSelector) }, (source) =>
    (isFileDropped(source) ? oneOtherSource : oneSource)(source),
  ),
  'core.v1.ResourceFieldSelector': resourceSelector,
  'core.v1.ConfigMapKeySelector': keySelector,
  'core.v1.SecretKeySelector': keySelector,
  'core.v1.FileKeySelector': (selector) => isFileDropped(selector.parent) || fileSelector(selector),
  'core.v1.EnvFromSource': fields({ prefix: envName }, exactlyOneOf('configMapRef', 'secretRef')),
  'core.v1.ConfigMapEnvSource': envSource,
  'core.v1.SecretEnvSource': envSource,
};

/** A release's name, timeouts and switches. */
import { DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../kubernetes/formats/names';
import type { Field } from '../../schema/field';
import { outOfRange, wrongType } from '../../schema/rules';
import { all, type Check, fields, form, required, unlessEmpty } from '../builtin/dsl/values';
import { conflictingFields, invalidName } from '../builtin/rules';
import { staleValues } from './rules';

const WARNING = { severity: 'warning' } as const;
const LONGEST_LIKELY_SECONDS = 6 * 60 * 60;

const RELEASE_NAME: TextForm = {
  name: 'a release name',
  advice: 'use up to 53 lower-case letters, digits and "-", starting and ending with a letter or digit.',
  test: (text) => text.length <= 53 && DNS_SUBDOMAIN.test(text),
};

const DURATION: TextForm = {
  name: 'a duration',
  advice: 'give a number with its unit, such as "10m" or "1h30m".',
  test: (text) =>
    /^[-+]?0$/.test(text) ||
    (/\d/.test(text) && text.replace(/^[-+]|(?<![\d.])(?:\d+(?:\.\d*)?|\.\d+)(?:[nuµμm]?s|[mh])/g, '') === ''),
};

const fitsServiceNames: Check = (field) => {
  const { text } = field;
  if (text === undefined || !RELEASE_NAME.test(text) || DNS_1035_LABEL.test(text)) return;
  const message =
    'Helm takes this name, but most charts put it in the name of a Service, which the server would refuse.';
  field.report(invalidName, message, 'start with a letter, and use no dot.', WARNING);
};

const whole: Check = (field) => {
  if (!Number.isInteger(field.number ?? 0)) field.report(wrongType, `${field.shown} is not an integer.`, 'round it.');
};

const seconds: Check = (field) => {
  const { number = 1 } = field;
  const fix = 'give the seconds to wait, such as 600 for ten minutes.';
  if (number <= 0) field.report(outOfRange, 'This leaves Helm no time to wait for the release.', fix, WARNING);
  if (number > LONGEST_LIKELY_SECONDS) {
    field.report(outOfRange, `The unit is seconds, so this is ${Math.round(number / 3600)} hours.`, fix, WARNING);
  }
};

const notBlank: Check = (field) => {
  if (field.text === '') field.report(outOfRange, 'The provider fails to plan an empty description.', 'leave it out.');
};

const isOn = (field: Field): boolean => field.boolean === true;

function checkSwitches(props: Field): void {
  const [keyring, reuse, wait, atomic] = [
    props.get('keyring'),
    props.get('reuseValues'),
    props.get('wait'),
    props.get('atomic'),
  ];
  if (keyring.isSet && props.get('verify').isEmpty) {
    keyring.report(
      conflictingFields,
      'The provider fails to plan a keyring without verify.',
      'set verify: true, or leave the keyring out.',
    );
  }
  if (isOn(reuse) && isOn(props.get('resetValues'))) {
    reuse.report(conflictingFields, 'Helm ignores reuseValues where resetValues is on.', 'leave one of them out.');
  } else if (isOn(reuse)) {
    reuse.report(
      staleValues,
      'A value that you remove will stay in the release, and no plan will show it.',
      'leave reuseValues out.',
    );
  } else if (props.get('resetValues').boolean === false && reuse.isEmpty) {
    props
      .get('resetValues')
      .report(
        staleValues,
        'If you remove the last value, the old ones will stay in the release.',
        'leave resetValues out.',
      );
  }
  if (wait.boolean !== false) return;
  if (isOn(atomic)) {
    wait.report(conflictingFields, 'Helm always waits where atomic is on.', 'leave wait or atomic out.', WARNING);
  } else if (isOn(props.get('waitForJobs')) && atomic.isEmpty) {
    wait.report(
      conflictingFields,
      'Helm ignores waitForJobs where wait is off.',
      'leave wait or waitForJobs out.',
      WARNING,
    );
  }
}

const together =
  (...pair: [string, string]): Check =>
  (props) => {
    const [set, unset] = props.get(pair[0]).isEmpty ? [pair[1], pair[0]] : pair;
    if (props.get(set).isFilled && props.get(unset).isEmpty) {
      props
        .get(set)
        .report(conflictingFields, `Helm makes no use of ${set} without ${unset}.`, 'set both or neither.', WARNING);
    }
  };

const duration = form(DURATION);

export const checkName: Check = fields({
  name: [required, unlessEmpty(form(RELEASE_NAME, invalidName))],
  namespace: form(DNS_LABEL, invalidName),
});

export const checkProps: Check = fields(
  {
    name: unlessEmpty(fitsServiceNames),
    chart: required,
    description: notBlank,
    timeout: all(whole, seconds),
    maxHistory: whole,
    timeouts: fields({ create: duration, read: duration, update: duration, delete: duration }),
  },
  checkName,
  checkSwitches,
  together('repositoryUsername', 'repositoryPassword'),
  together('repositoryCertFile', 'repositoryKeyFile'),
);

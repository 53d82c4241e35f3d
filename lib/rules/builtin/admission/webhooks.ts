import { DNS_1035_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import { parseRequestUri } from '../../../schema/formats/go-url';
import { invalidFormat, unsupportedValue } from '../../../schema/rules';
import { distinct, requiredForm, requiredName, whenSet } from '../dsl/relations';
import { type Check, each, exactlyOneOf, fields, form, portNumber, present, range, required } from '../dsl/values';
import { matchConditions, ruleWithOperations } from './matching';

const WEBHOOK_NAME: TextForm = {
  name: 'a DNS name of at least three parts',
  advice: 'write one such as validate.example.com, in lower case.',
  test: (text) => DNS_SUBDOMAIN.test(text) && text.split('.').length >= 3,
};

const SERVICE_PATH: TextForm = {
  name: 'a path that a webhook can have',
  advice: 'start it with "/", and use only lower-case letters, digits, "-" and "." between single slashes.',
  test: (text) => {
    if (text === '' || text === '/') return true;
    return text.startsWith('/') && text.slice(1).replace(/\/$/, '').split('/').every(DNS_SUBDOMAIN.test);
  },
};

const service = fields({ name: required, namespace: required, port: portNumber, path: form(SERVICE_PATH) });

/** A URL may hold a password, so no finding quotes it. */
const url: Check = (field) => {
  if (field.text === undefined) return;
  const parsed = parseRequestUri(field.text.replace(/#$/, ''));
  const isPlain = !/#./s.test(field.text) && parsed?.query === '' && !parsed.hasUser;
  if (isPlain && parsed.scheme === 'https' && parsed.host !== '') return;
  const fix = 'write https://host[:port][/path], with no user, query or fragment.';
  field.report(invalidFormat, 'This is not a plain https URL.', fix);
};

const knownReviewVersion: Check = (versions) => {
  const { items } = versions;
  if (items.length === 0 || items.some((item) => item.isUnknown || item.text === 'v1' || item.text === 'v1beta1'))
    return;
  versions.report(unsupportedValue, 'The server speaks none of these versions.', 'add v1.');
};

export const reviewVersions = [required, distinct, each(requiredForm(DNS_1035_LABEL)), knownReviewVersion];
export const clientConfig = fields({ url, service: whenSet(service) }, exactlyOneOf('url', 'service'));

const webhook = fields({
  name: requiredName(WEBHOOK_NAME),
  admissionReviewVersions: reviewVersions,
  clientConfig,
  matchConditions,
  rules: each(ruleWithOperations),
  sideEffects: present,
  timeoutSeconds: range(1, 30),
});

export const webhookConfiguration: Check = fields({ webhooks: each(whenSet(webhook)) });

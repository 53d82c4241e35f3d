import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import { invalidFormat } from '../../../schema/rules';
import { distinct, requiredForm } from '../dsl/relations';
import { type Check, fields, range, required } from '../dsl/values';

const SIGNER_NAME: TextForm = {
  name: 'the name of a signer that this API version takes',
  advice: 'write a domain and a path, such as example.com/signer or kubernetes.io/kube-apiserver-client.',
  test: (text) => {
    const [domain = '', path = '', ...more] = text.split('/');
    if (more.length > 0 || text.length > 571 || text === 'kubernetes.io/legacy-unknown') return false;
    const isDomain = domain.length <= 253 && domain.includes('.') && domain.split('.').every(DNS_LABEL.test);
    return isDomain && path.split('.').every(DNS_SUBDOMAIN.test);
  },
};

const pemRequest: Check = (request) => {
  if (!request.text) return;
  if (Buffer.from(request.text, 'base64').includes('-----BEGIN CERTIFICATE REQUEST-----')) {
    return request.unchecked("the request's contents and signature are not verified");
  }
  request.report(invalidFormat, 'This is not a PEM certificate request.', 'use the base64 of the whole .csr file.');
};

export const certificateSigningRequest: Check = fields({
  spec: fields({
    request: [required, pemRequest],
    signerName: requiredForm(SIGNER_NAME),
    expirationSeconds: range(600),
    usages: [required, distinct],
  }),
});

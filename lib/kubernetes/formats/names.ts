/** A form that text must have. */
export interface TextForm {
  /** Completes "… is not": `a DNS label`. */
  readonly name: string;
  /** The fix: what such text may hold. */
  readonly advice: string;
  readonly test: (text: string) => boolean;
}

const LABEL = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
const SUBDOMAIN = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/;
const NAME_PART = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;

export const DNS_LABEL: TextForm = {
  name: 'a DNS label',
  advice: 'use up to 63 lower-case letters, digits and "-", starting and ending with a letter or digit.',
  test: (text) => text.length <= 63 && LABEL.test(text),
};

export const DNS_1035_LABEL: TextForm = {
  name: 'a DNS label that starts with a letter',
  advice: 'use up to 63 lower-case letters, digits and "-", starting with a letter and not ending with "-".',
  test: (text) => DNS_LABEL.test(text) && /^[a-z]/.test(text),
};

export const DNS_SUBDOMAIN: TextForm = {
  name: 'a DNS subdomain',
  advice:
    'use up to 253 lower-case letters, digits, "-" and ".", each part starting and ending with a letter or digit.',
  test: (text) => text.length <= 253 && SUBDOMAIN.test(text),
};

/** It may end with the dot of the root. */
export const ROOTED_DNS_NAME: TextForm = {
  ...DNS_SUBDOMAIN,
  test: (text) => DNS_SUBDOMAIN.test(text.replace(/\.$/, '')),
};

export const QUALIFIED_NAME: TextForm = {
  name: 'a qualified name',
  advice:
    'use up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit, ' +
    'after an optional DNS prefix and "/".',
  test: (text) => {
    const slash = text.indexOf('/');
    const name = text.slice(slash + 1);
    return name.length <= 63 && NAME_PART.test(name) && (slash < 0 || DNS_SUBDOMAIN.test(text.slice(0, slash)));
  },
};

/** As the key of an annotation is, whose prefix may have capitals. */
export const ANY_CASE_NAME: TextForm = { ...QUALIFIED_NAME, test: (text) => QUALIFIED_NAME.test(text.toLowerCase()) };

export const LABEL_VALUE: TextForm = {
  name: 'a label value',
  advice: 'use up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit.',
  test: (text) => text === '' || (text.length <= 63 && NAME_PART.test(text)),
};

export const PATH_SEGMENT: TextForm = {
  name: 'usable in a URL path',
  advice: 'use a name without "/" or "%" that is not "." or "..".',
  test: (text) => text !== '.' && text !== '..' && !/[/%]/.test(text),
};

export const PORT_NAME: TextForm = {
  name: 'a port name',
  advice: 'use up to 15 lower-case letters, digits and single "-" between them, with at least one letter.',
  test: (text) => text.length <= 15 && LABEL.test(text) && /[a-z]/.test(text) && !text.includes('--'),
};

export const DATA_KEY: TextForm = {
  name: 'a ConfigMap or Secret key',
  advice: 'use up to 253 letters, digits, "-", "_" and ".", other than "." and not starting with "..".',
  test: (text) => text.length <= 253 && /^[-\w.]+$/.test(text) && text !== '.' && !text.startsWith('..'),
};

export const DOMAIN_PREFIXED_PATH: TextForm = {
  name: 'a path after a domain',
  advice: 'write one such as example.com/ingress-controller.',
  test: (text) => /^[^/]+\/[-\w/.~%!$&'()*+,;=:]+$/.test(text) && DNS_SUBDOMAIN.test(text.slice(0, text.indexOf('/'))),
};

export const API_VERSION: TextForm = {
  name: 'an API version',
  advice: 'write one such as v1 or apps/v1.',
  test: (text) => text.indexOf('/') === text.lastIndexOf('/'),
};

export const KIND_NAME: TextForm = {
  name: 'the name of a kind',
  advice: 'use up to 63 letters, digits and "-", starting with a letter and not ending with "-".',
  test: (text) => DNS_1035_LABEL.test(text.toLowerCase()),
};

/** The bytes that the values of one ConfigMap or Secret may take together. */
export const LARGEST_DATA = 1024 * 1024;

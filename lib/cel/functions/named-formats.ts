import { own } from '../../core/value';
import { DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME } from '../../kubernetes/formats/names';
import { asPrefix } from '../../kubernetes/formats/object-names';
import { FORMATS } from '../../kubernetes/formats/openapi';
import type { Functions, Implementation } from '../library';
import { CelError, Optional, Tagged } from '../values';

interface Form {
  readonly test: (text: string) => boolean;
}

const FORMS: Readonly<Record<string, Form>> = {
  dns1123Label: DNS_LABEL,
  dns1123Subdomain: DNS_SUBDOMAIN,
  dns1035Label: DNS_1035_LABEL,
  dns1123LabelPrefix: asPrefix(DNS_LABEL),
  dns1123SubdomainPrefix: asPrefix(DNS_SUBDOMAIN),
  dns1035LabelPrefix: asPrefix(DNS_1035_LABEL),
  qualifiedName: QUALIFIED_NAME,
  labelValue: LABEL_VALUE,
  uri: FORMATS.uri,
  uuid: FORMATS.uuid,
  byte: FORMATS.byte,
  date: FORMATS.date,
  datetime: FORMATS.datetime,
};

const WORDING = new CelError("it reads the server's own wording of a fault", true);

const constants = Object.entries(FORMS).map(([name, form]): [string, Implementation] => [
  `format::${name}() format`,
  () => new Tagged('format', form),
]);

export const NAMED_FORMATS: Functions = {
  ...Object.fromEntries(constants),
  'format::named(string) optional<format>': (name: string) => {
    const form = own(FORMS, name);
    return new Optional(form && new Tagged('format', form));
  },
  'format.validate(string) optional<list<string>>': ({ value }: Tagged<Form>, text: string) =>
    new Optional(value.test(text) ? undefined : [WORDING]),
};

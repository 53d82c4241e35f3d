import { isRegex, REGEX_ADVICE } from '../prometheus/values';
import { list, refuse, text } from '../config-schema';

const ITEM = /(?:"(?:[^"\\]|\\.)*"|[^,])+/gs;
const MATCHER =
  /^(?:"(?:[^"\\]|\\.)*"|[^\s{}!=~,\\"'`]+)\s*(=~|!~|!=|=)\s*(?:"((?:[^"\\]|\\.)*)"|((?:[^"\\]|\\.?)*))$/s;

/** Each text holds matchers with commas between them. It passes if the classic parser or the UTF-8 one takes it. */
export const MATCHERS = list(
  text((field) => {
    const items =
      (field.text ?? '')
        .trim()
        .replace(/^\{|\}$/g, '')
        .match(ITEM) ?? [];
    for (const item of items.map((each) => each.trim()).filter((each) => each !== '')) {
      const [, operator, quoted, bare = ''] = MATCHER.exec(item) ?? [];
      if (operator === undefined) {
        refuse(field, 'This is not a matcher.', 'write a label, one of =, !=, =~ and !~, and a value: team="shop".');
      } else if (operator.endsWith('~') && !isRegex((quoted ?? bare).replace(/\\(["\\])/g, '$1'))) {
        refuse(field, "Go does not compile this matcher's regular expression.", REGEX_ADVICE);
      }
    }
  }),
);

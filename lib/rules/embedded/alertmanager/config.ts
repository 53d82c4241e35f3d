/** alertmanager.yml. It refuses only what Alertmanager 0.25 and all later versions refuse. */
import { reportRepeats, unique } from '../../builtin/dsl/relations';
import { type Check, forbid } from '../../builtin/dsl/values';
import {
  ANYTHING,
  type ConfigSchema,
  FLAG,
  list,
  map,
  needs,
  noEmptyItem,
  refuse,
  struct,
  TEXT,
  text,
  TEXTS,
  words,
} from '../config-schema';
import {
  DURATION,
  isRegex,
  LABEL_NAMES,
  labelKeys,
  LABELS,
  parseDuration,
  REGEX,
  REGEX_ADVICE,
} from '../prometheus/values';
import { GLOBAL, RECEIVER } from './receivers';
import { checkDefined, GROUP_BY, routesFrom } from './routes';
import { TIME_INTERVALS } from './time-intervals';

const ITEM = /(?:"(?:[^"\\]|\\.)*"|[^,])+/gs;
const MATCHER =
  /^(?:"(?:[^"\\]|\\.)*"|[^\s{}!=~,\\"'`]+)\s*(=~|!~|!=|=)\s*(?:"((?:[^"\\]|\\.)*)"|((?:[^"\\]|\\.?)*))$/s;

/** Each text holds matchers with commas between them. It passes if the classic parser or the UTF-8 one takes it. */
const MATCHERS = list(
  text((field) => {
    const matchers = (field.text ?? '').trim().replace(/^\{|\}$/g, '');
    const items = matchers.match(ITEM) ?? [];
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

const MATCH_RE = map(REGEX, labelKeys, ({ entries }) => {
  for (const entry of entries) if (entry.isAbsent) refuse(entry, 'This has no regular expression.', 'write one.');
});

const intervalsAboveZero: Check = (route) => {
  for (const interval of [route.get('group_interval'), route.get('repeat_interval')]) {
    if (parseDuration(interval.text) === 0) refuse(interval, 'This interval may not be zero.', 'lengthen it.');
  }
};

const ROUTE: ConfigSchema = struct(
  {
    receiver: TEXT,
    group_by: GROUP_BY,
    'match labels': LABELS,
    match_re: MATCH_RE,
    matchers: MATCHERS,
    'mute_time_intervals active_time_intervals': TEXTS,
    continue: FLAG,
    'group_wait group_interval repeat_interval': DURATION,
    routes: {
      type: 'array',
      get items() {
        return ROUTE;
      },
      check: noEmptyItem,
    },
  },
  intervalsAboveZero,
);

const INHIBIT_RULE = struct({
  name: TEXT,
  'source_match target_match': LABELS,
  'source_match_re target_match_re': MATCH_RE,
  'source_matchers target_matchers': MATCHERS,
  equal: LABEL_NAMES,
});

const checkRoutes: Check = (config) => {
  const root = config.get('route');
  if (root.isFilled) needs('receiver')(root);
  for (const key of words('match match_re matchers mute_time_intervals active_time_intervals continue')) {
    forbid(root.get(key), 'on the top route, which takes every alert');
  }
  const routes = routesFrom(root);
  const receivers = routes.map((route) => route.get('receiver'));
  checkDefined(receivers, [config.get('receivers')], 'receiver');

  const intervals = [config.get('time_intervals'), config.get('mute_time_intervals')];
  const names = intervals.flatMap(({ items }) => items.map((item) => item.get('name')));
  reportRepeats(names, 'name');
  const uses = routes.flatMap((route) => [route.get('mute_time_intervals'), route.get('active_time_intervals')]);
  const used = uses.flatMap(({ items }) => items);
  checkDefined(used, intervals, 'time interval');
};

export const ALERTMANAGER_CONFIG = struct(
  {
    global: GLOBAL,
    route: ROUTE,
    inhibit_rules: list(INHIBIT_RULE),
    receivers: list(RECEIVER, unique('name')),
    templates: TEXTS,
    'time_intervals mute_time_intervals': TIME_INTERVALS,
    'tracing event_recorder': map(ANYTHING),
  },
  needs('route'),
  checkRoutes,
);

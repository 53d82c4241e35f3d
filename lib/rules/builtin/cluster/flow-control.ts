import { DNS_LABEL, DNS_SUBDOMAIN, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { outOfRange } from '../../../schema/rules';
import {
  alone,
  anyFilled,
  demand,
  forbidSet,
  requiredForm,
  requiredName,
  requiredOneOf,
  union,
  whenSet,
} from '../dsl/relations';
import { all, type Check, each, fields, nonNegative, positive, range, required, unlessEmpty } from '../dsl/values';
import { conflictingFields } from '../rules';

const orWildcard = (textForm: TextForm): TextForm => ({ ...textForm, test: (t) => t === '*' || textForm.test(t) });

const URL_PATTERN: TextForm = {
  name: 'a URL path',
  advice: 'write "*", or a path that starts with "/", has no spaces or "//", and has "*" only as its last segment.',
  test: (text) => text.startsWith('/') && !/ |\/\/|\*./s.test(text) && (!text.endsWith('*') || text.endsWith('/*')),
};

const VERBS = ['*', 'get', 'list', 'create', 'update', 'delete', 'deletecollection', 'patch', 'watch', 'proxy'];
const listOrWildcard = all(required, alone('*'));
const verbs = all(listOrWildcard, each(requiredOneOf(...VERBS)));

const subject = fields(
  {
    user: whenSet(fields({ name: required })),
    group: whenSet(fields({ name: required })),
    serviceAccount: whenSet(
      fields({ name: requiredName(orWildcard(DNS_SUBDOMAIN)), namespace: requiredName(DNS_LABEL) }),
    ),
  },
  union('kind', { User: 'user', Group: 'group', ServiceAccount: 'serviceAccount' }),
);

const resourceRule = fields(
  {
    verbs,
    apiGroups: listOrWildcard,
    resources: listOrWildcard,
    namespaces: [alone('*'), each(requiredName(orWildcard(DNS_LABEL)))],
  },
  (rule) => {
    if (rule.get('clusterScope').isEmpty) demand(rule.get('namespaces'), 'unless clusterScope is true');
  },
);

const nonResourceRule = fields({
  verbs,
  nonResourceURLs: [listOrWildcard, each(requiredForm(orWildcard(URL_PATTERN)))],
});

const rule = fields(
  { subjects: [required, each(subject)], resourceRules: each(resourceRule), nonResourceRules: each(nonResourceRule) },
  anyFilled('resourceRules', 'nonResourceRules'),
);

const nameOf = (field: Field): string | undefined => field.root.at('metadata', 'name').text;

// Only the FlowSchema named exempt may have the precedence 1.
const precedence: Check = (field) => range((nameOf(field) ?? 'exempt') === 'exempt' ? 1 : 2, 10000)(field);

export const flowSchema: Check = fields({
  spec: fields({
    matchingPrecedence: unlessEmpty(precedence),
    distinguisherMethod: whenSet(fields({ type: requiredOneOf('ByUser', 'ByNamespace') })),
    priorityLevelConfiguration: fields({ name: requiredName(DNS_SUBDOMAIN) }),
    rules: each(rule),
  }),
});

const MOST_HASH_BITS = 60;

function checkHandSize(queuing: Field): void {
  const orDefault = (field: Field, fallback: number): number | undefined => (field.isEmpty ? fallback : field.number);
  const [queues, handSize] = [orDefault(queuing.get('queues'), 64), orDefault(queuing.get('handSize'), 8)];
  if (queues === undefined || handSize === undefined || queues < 1) return;
  const most = Math.min(queues, Math.floor(MOST_HASH_BITS / Math.log2(queues)));
  if (handSize <= most) return;
  const message = `A hand of ${handSize} cannot be dealt from ${queues} queues.`;
  queuing.get('handSize').report(outOfRange, message, `set it to ${most} or less.`);
}

const queuing = fields(
  {
    queues: unlessEmpty(range(1, 10_000_000)),
    handSize: unlessEmpty(positive),
    queueLengthLimit: unlessEmpty(positive),
  },
  checkHandSize,
);

const shares = { nominalConcurrencyShares: nonNegative, lendablePercent: range(0, 100) };

const limited = fields({
  ...shares,
  borrowingLimitPercent: nonNegative,
  limitResponse: fields({ queuing: whenSet(queuing) }, union('type', { Queue: 'queuing', Reject: undefined })),
});

function checkLevelType(spec: Field): void {
  const [type, name] = [spec.get('type'), nameOf(spec)];
  if (type.text === 'Exempt') forbidSet(spec.get('limited'), 'when type is Exempt');
  if (type.text === 'Limited') {
    demand(spec.get('limited'), 'when type is Limited');
    forbidSet(spec.get('exempt'), 'when type is Limited');
  }
  if (name !== undefined && type.text !== undefined && (name === 'exempt') !== (type.text === 'Exempt')) {
    type.report(conflictingFields, 'The level named exempt, and no other, has the type Exempt.', 'change the type.');
  }
}

export const priorityLevel: Check = fields({
  spec: fields(
    { type: requiredOneOf('Limited', 'Exempt'), limited: whenSet(limited), exempt: fields(shares) },
    checkLevelType,
  ),
});

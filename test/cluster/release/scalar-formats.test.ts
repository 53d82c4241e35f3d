import { SafeManifest } from 'cdktf-safe-k8s';
import fc from 'fast-check';
import { formatQuantity, parseQuantity } from '../../../lib/kubernetes/formats/quantity';
import { useCluster } from '../../support/cluster';
import { edited, fixture } from '../../support/fixtures';
import { findingsOf } from '../../support/stack';

const cluster = useCluster();

const pick = (...choices: string[]) => fc.constantFrom(...choices);
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(''));
const several = (part: fc.Arbitrary<string>, between: string, minLength: number, maxLength: number) =>
  fc.array(part, { minLength, maxLength }).map((texts) => texts.join(between));
const draw = (texts: fc.Arbitrary<string>, numRuns: number) => [...new Set(fc.sample(texts, { seed: 1, numRuns }))];

const digits = pick('', '0', '1', '5', '007', '1000', '1024', '1536', '123456789', '9223372036854775808');
const suffix = pick(...'|||n|u|m|k|K|M|G|E|Ki|Mi|Gi|Pi|Ei|mi|GB|e|e3|E-2|e+30|e-12|e1.5'.split('|'));
const quantities = draw(
  joined(
    pick('', '', '', '-', '+', ' '),
    digits,
    fc.oneof(pick(''), joined(pick('.'), digits)),
    suffix,
    pick('', '', '', '', ' ', '\n'),
  ),
  500,
);

const ipv4 = several(pick('0', '1', '10', '010', '0010', '192', '255', '256'), '.', 4, 4);
const groups = (most) => several(pick('0', '0', '1', 'db8', 'FFFF', 'ffff', '00001', '10000'), ':', 0, most);
const ips = fc.oneof(
  ipv4,
  several(pick('0', '1', 'a'), ':', 7, 9),
  joined(groups(4), pick('::'), groups(4)),
  joined(pick('::ffff:', '1::', '1:'), ipv4),
);

const timestamps = joined(
  pick('2024-02-29', '2025-02-29', '2025-12-31', '0000-01-01', '2025-13-01', '2025-1-01', '2025-04-00'),
  pick('T', 'T', 'T', 'T', 't', ' '),
  pick('12:00:00', '1:00:00', '23:59:59', '24:00:00', '23:59:60'),
  pick('', '', '.5', ',123456', '.000000', '.'),
  pick('Z', 'Z', 'z', '', '+01:00', '-24:60', '+25:00'),
);

const capacity = fixture('storage.yaml', 'CSIStorageCapacity');
const dryRuns = (objects) => Promise.all(objects.map((object) => cluster.api.dryRun(object)));

test.each([
  ['quantities', capacity, 'maximumVolumeSize', quantities],
  [
    'base64',
    fixture('config.yaml', 'ConfigMap'),
    'binaryData.a',
    draw(several(pick('YW', 'Jj', 'Q', '=', '==', '\n', '-'), '', 0, 5), 200),
  ],
  ['timestamps', fixture('cluster.yaml', 'Node'), 'spec.taints[1].timeAdded', draw(timestamps, 200)],
  ['microsecond timestamps', fixture('cluster.yaml', 'Lease'), 'spec.renewTime', draw(timestamps, 200)],
  ['IP addresses', fixture('services.yaml', 'Endpoints'), 'subsets[1].addresses[0].ip', draw(ips, 200)],
  ['canonical IP addresses', fixture('network.yaml', 'IPAddress'), 'metadata.name', draw(ips, 200)],
  [
    'CIDR blocks',
    fixture('network.yaml', 'NetworkPolicy'),
    'spec.egress[0].to[0].ipBlock',
    draw(joined(ips, pick('/0', '/08', '/32', '/33', '/128', '/129', '')), 200).map((cidr) => ({ cidr })),
  ],
])('the server takes the same %s', async (_, object, at, values) => {
  const objects = values.map((value) => edited(object, at, value));
  const responses = await dryRuns(objects);
  expect(new Set(responses.map(({ ok }) => ok)).size).toBe(2);
  const findings = findingsOf((stack) => objects.map((manifest, i) => new SafeManifest(stack, `${i}`, { manifest })));
  const errors = findings.filter(({ rule, severity }) => severity === 'error' && rule !== 'duplicate-object');
  const refused = new Set(errors.map(({ construct }) => construct));
  expect(values.filter((_value, i) => responses[i].ok === refused.has(`test/${i}`))).toEqual([]);
});

test('the server reads a quantity as the same amount, and keeps our spelling of it', async () => {
  const stored = async (texts) =>
    (await dryRuns(texts.map((text) => edited(capacity, 'maximumVolumeSize', text)))).map(
      (r) => r.body.maximumVolumeSize,
    );
  // Beyond 10^18 the server prints a decimal quantity without its suffix.
  const valid = quantities.filter((text) => String(parseQuantity(text)?.nanos ?? 10n ** 30n).length < 29);
  const canonical = valid.map((text) => formatQuantity(parseQuantity(text)));
  const amounts = (texts) => texts.map((text, i) => `${valid[i]} is ${parseQuantity(text)?.nanos}`);
  expect(amounts(await stored(valid))).toEqual(amounts(valid));
  expect(await stored(canonical)).toEqual(canonical);
});

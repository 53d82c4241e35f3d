import { Checks, inspect } from 'cdktf-safe-k8s';
import * as path from 'node:path';
import { errorsOf, findingsOf, stackOf } from '../../../support/stack';
import { container, pod, template, workload } from '../../../support/workloads';

const CONTAINER = 'spec.template.spec.containers[0]';
const reported = (name) => ({ path: path.join(__dirname, `../../../fixtures/cases/reported/${name}.yaml`) });

test.each([
  ['selector-mismatch', 'selector-mismatch spec.selector.matchLabels.app', /agree/],
  ['port-number-quoted', `invalid-name ${CONTAINER}.livenessProbe.httpGet.port`, /the number 7400/],
  ['mode-decimal-750', 'file-mode spec.template.spec.volumes[0].configMap.defaultMode', /0o750.* 488/],
])('the reported case %s is refused at its place alone', (name, error, fix) => {
  expect(errorsOf(reported(name))).toEqual([error]);
  expect(findingsOf(reported(name))[0].fix).toMatch(fix);
});

describe('the target decides', () => {
  function findingsIn(version, object) {
    const stack = stackOf(object);
    Checks.of(stack).targetKubernetes(version);
    return inspect(stack).findings.map(({ severity, rule }) => `${severity} ${rule}`);
  }
  const withContainer = (rest) => pod({ containers: [container(rest)] });
  const sleep = (seconds) => withContainer({ lifecycle: { preStop: { sleep: { seconds } } } });

  test.each([
    ['an env name that starts with a digit', withContainer({ env: [{ name: '1A' }] }), '1.31', 'invalid-name', '1.32'],
    ['a search domain with "_"', pod({ dnsConfig: { searches: ['_a.example'] } }), '1.32', 'invalid-name', '1.33'],
    ['a sleep', sleep(1), '1.29', 'gate-required', '1.30'],
    ['a sleep of no time', sleep(0), '1.32', 'required-field', '1.33'],
    ["a container's restart policy", withContainer({ restartPolicy: 'Never' }), '1.33', 'conflicting-fields', '1.35'],
  ])('on %s', (_, object, older, rule, newer) => {
    expect(findingsIn(older, object)).toContain(`error ${rule}`);
    expect(findingsIn(newer, object)).toEqual([]);
  });

  test('whether the pods of a StatefulSet are refused with it or later', () => {
    const broken = workload('StatefulSet', {
      template: template({ containers: [container({ name: 'A', imag: 'a' })] }),
    });
    expect(findingsIn('1.34', broken).sort()).toEqual(['error invalid-name', 'error unknown-field']);
    expect(findingsIn('1.33', broken).sort()).toEqual(['error unknown-field', 'warning invalid-name']);
  });
});

describe('file modes in a custom resource with no schema', () => {
  const custom = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Runner', metadata: { name: 'a' }, spec });
  const modeFindings = (spec) =>
    findingsOf(custom(spec))
      .filter(({ rule }) => rule.endsWith('file-mode'))
      .map(({ severity, path }) => `${severity} ${path}`);

  test('are found by the shape of a volume, at any depth', () => {
    const volumes = [
      { name: 'a', secret: { defaultMode: 644 } },
      { name: 'b', projected: { defaultMode: 0o644, sources: [{ downwardAPI: { items: [{ mode: 400 }] } }] } },
    ];
    expect(modeFindings({ workers: [{ volumes }] })).toEqual([
      'error spec.workers[0].volumes[0].secret.defaultMode',
      'warning spec.workers[0].volumes[1].projected.sources[0].downwardAPI.items[0].mode',
    ]);
  });

  test('are left alone outside a volume', () => {
    expect(modeFindings({ secret: { defaultMode: 644 }, volumes: [{ mode: 644 }] })).toEqual([]);
  });
});

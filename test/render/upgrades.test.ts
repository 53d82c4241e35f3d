/** The words and the limits of the findings about what Helm does. test/cluster/helm/as-provider.test.ts has the provider's verdicts. */
import { TerraformVariable } from 'cdktf';
import { stringify } from 'yaml';
import { job } from '../support/changes';
import { localRelease, summaryOf } from '../support/charts';
import { findingsOf } from '../support/stack';
import { annotated, CLAIM, claimIf, KEPT_PASSWORD, secretWith } from '../support/templates';

const chart = (...templates: string[]) => ({
  defaults: { name: '', on: true, auth: { existingSecret: '', user: '', password: '', adminPassword: '' } },
  template: templates.join('\n---\n'),
});
const hook = (template: string, more = '') => annotated(template, `helm.sh/hook: pre-install, ${more}`);
const jobWith = (spec: object) => {
  const object = job('migrate');
  Object.assign(object.spec.template.spec, spec);
  return stringify(object);
};

describe('a Secret that is drawn anew', () => {
  const drawn = (value: string) => `{{ .Values.auth.${value} | default (randAlphaNum 16) | b64enc }}`;

  test('names each value to set, and is a warning where the release stores nothing', () => {
    const secret = secretWith(`root: ${drawn('adminPassword')}`, `password: ${drawn('password')}`, 'user: YQ==');
    expect(findingsOf(localRelease(chart(secret), {}))).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringContaining('draws root, password of Secret default/login'),
        fix: expect.stringMatching(/^set sensitiveValues.auth.adminPassword and sensitiveValues.auth.password\./),
      },
    ]);
  });

  test('names the value for a Secret of your own, where none sets the entry', () => {
    const secret = `{{- if not .Values.auth.existingSecret }}\n${secretWith('key: {{ randAlphaNum 9 | b64enc }}')}{{- end }}`;
    expect(findingsOf(localRelease(chart(secret, CLAIM), {}))).toMatchObject([
      { severity: 'error', fix: expect.stringContaining('name it in values.auth.existingSecret') },
    ]);
  });

  test.each([
    ['error', [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }]],
    ['warning', []],
  ])('has the severity %s beside a scratch volume and the claims %j', (severity, claims) => {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const user = jobWith({ volumes: [{ name: 'tmp', ephemeral: { volumeClaimTemplate: { spec } } }, ...claims] });
    const parts = chart(secretWith(`password: ${drawn('password')}`), user);
    expect(summaryOf(localRelease(parts, {}))).toContain(`${severity} regenerated-secret `);
  });

  test('or deleted by the first upgrade is found too', () => {
    const secret = `{{- if .Release.IsInstall }}\n${secretWith(`password: ${drawn('password')}`)}{{- end }}`;
    expect(findingsOf(localRelease(chart(secret), {}))).toMatchObject([
      { message: expect.stringContaining('deletes it at the first upgrade') },
    ]);
  });

  test('is not one that a lookup in another file of the chart keeps', () => {
    const parts = {
      template: '{{ tpl (.Files.Get "secret.yaml") . }}',
      files: { 'secret.yaml': KEPT_PASSWORD.replace('.Values.password', '""') },
    };
    expect(summaryOf(localRelease(parts, {}))).toEqual([]);
    const drawn = { ...parts, files: { 'secret.yaml': parts.files['secret.yaml'].replace('"login"', '"other"') } };
    expect(summaryOf(localRelease(drawn, {}))).toEqual(['warning regenerated-secret ']);
  });

  test('is not one with a salted hash of a given password', () => {
    const secret = secretWith(`auth: {{ htpasswd "a" "b" | b64enc }}`, `password: ${drawn('password')}`);
    expect(summaryOf(localRelease(chart(secret), { values: { auth: { password: 'pear-tree' } } }))).not.toContainEqual(
      expect.stringContaining('regenerated'),
    );
  });
});

test('synth says nothing of a claim that a token may keep in an upgrade', () => {
  const parts = { ...chart(claimIf('or .Release.IsInstall .Values.on')), defaults: { on: false } };
  const input = (stack) =>
    localRelease(parts, { values: { on: new TerraformVariable(stack, 'on', {}).booleanValue } })(stack);
  expect(summaryOf(input)).toEqual([]);
});

test('a failure names the values that the chart asks for, where it renders with them', () => {
  const fixOf = (condition: string, message: string) =>
    findingsOf(localRelease(chart(`{{ if ${condition} }}{{ fail "${message}" }}{{ end }}`), {})).map(({ fix }) => fix);
  expect(
    fixOf(
      'and .Release.IsUpgrade (not (and .Values.auth.user .Values.auth.password))',
      "'auth.password' and 'auth.user' must not be empty, so add --set auth.password=x",
    ),
  ).toEqual([
    'set sensitiveValues.auth.password and values.auth.user. If the release is installed, give what it has now.',
  ]);
  expect(fixOf('not (or .Values.name .Values.auth.user)', 'Give `name` or auth.user.')).toEqual(['set values.name.']);
  expect(fixOf('true', 'See auth.user.')).toEqual(['give the values that the template asks for.']);
});

test('a claim that is a hook names the values with which it is none', () => {
  const template = claimIf(
    'not .Values.disk.existingClaim',
    annotated(CLAIM, '{{ if .Values.useHooks }}helm.sh/hook: pre-install{{ end }}'),
  );
  const defaults = { webhooks: true, useHooks: true, logs: { existingClaim: '' }, disk: { existingClaim: '' } };
  expect(findingsOf(localRelease({ template, defaults }, {}))).toMatchObject([
    {
      rule: 'chart-deletes-data',
      fix: 'before the first install, set values.useHooks to false. To keep a claim that exists, name it in values.disk.existingClaim.',
    },
  ]);
});

test('a claim that Helm deletes after the hooks is right only as their scratch space', () => {
  const scratch = hook(CLAIM, 'helm.sh/hook-delete-policy: hook-succeeded');
  const user = jobWith({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });
  expect(summaryOf(localRelease(chart(scratch, hook(user)), {}))).toEqual([]);
  expect(summaryOf(localRelease(chart(scratch, user), {}))).toEqual(['error chart-deletes-data ']);
});

test.each([
  ['an ordinary object', (account: string) => account, ['error install-order ']],
  ['a later hook', (account: string) => hook(account, 'helm.sh/hook-weight: "1"'), ['error install-order ']],
  ['an earlier hook', (account: string) => hook(account, 'helm.sh/hook-weight: "-1"'), []],
  ['a hook of its own name and weight', (account: string) => hook(account), []],
])('a pre-install Job whose ServiceAccount is %s', (_, place, findings) => {
  const account = place('apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: migrate\n');
  expect(summaryOf(localRelease(chart(account, hook(jobWith({ serviceAccountName: 'migrate' }))), {}))).toEqual(
    findings,
  );
});

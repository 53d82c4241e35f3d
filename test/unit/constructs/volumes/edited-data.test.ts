import { Aspects, Testing } from 'cdktf';
import { ConfigMapVolume, SafeManifest, SecretVolume } from 'cdktf-safe-k8s';
import { deployment } from '../../../support/objects';
import { errorsOf, stackOf } from '../../../support/stack';

const EDITS = {
  addOverride: (resource, text) => resource.addOverride('data.a', text),
  'a setter': (resource, text) => (resource.data = { a: text }),
  'the setter of binaryData': (resource, text) => (resource.binaryData = { b: btoa(text) }),
  'an Aspect': (resource, text) => Aspects.of(resource).add({ visit: () => resource.addOverride('data.a', text) }),
  "the stack's addOverride": (resource, text) =>
    resource.cdktfStack.addOverride(
      `resource.${resource.terraformResourceType}.${resource.friendlyUniqueId}.data.a`,
      text,
    ),
};

const program = (Volume, files, edit) => (stack) => {
  const volume = new Volume(stack, 'files', { name: 'files', namespace: 'default', files });
  new SafeManifest(stack, 'web', {
    manifest: deployment('web', {}, { volumes: [volume.volume] }, volume.podAnnotations),
  });
  edit(volume.resource);
};

describe.each([ConfigMapVolume, SecretVolume])('%p', (Volume) => {
  /** What rolls the pods: the annotation, or the trigger of the id that is in it. */
  const hashAfter = (edit) =>
    /"(checksum\/files|files)": ".*[\da-f]{64}.*/.exec(Testing.synth(stackOf(program(Volume, { a: 'a' }, edit))))[0];

  beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

  test.each(Object.keys(EDITS))('rolls its pods when %s changes the data', (name) => {
    const hashes = ['b', 'c', 'c'].map((text) => hashAfter((resource) => EDITS[name](resource, text)));
    expect(new Set([hashAfter(() => undefined), ...hashes]).size).toBe(3);
  });

  test('does not roll them for an override of something else', () => {
    expect(hashAfter((resource) => resource.addOverride('immutable', false))).toBe(hashAfter(() => undefined));
  });

  test('refuses an added key that its items would not mount', () => {
    const add = (resource) => resource.addOverride('data.b', 'b');
    expect(errorsOf(program(Volume, { 'conf/a': 'a' }, add))).toEqual(['file-left-out data.b']);
    expect(errorsOf(program(Volume, { a: 'a' }, add))).toEqual([]);
  });
});

test('the checksum of files that nothing has changed is that of the first release', () => {
  const output = Testing.synth(
    stackOf(program(ConfigMapVolume, { a: 'a', 'b/c': Buffer.from([255]) }, () => undefined)),
  );
  expect(output).toContain('"checksum/files": "ca10bcc4b5ed22b7b441a448e94fe22cec7716a0943c01a90905019005b04b00"');
});

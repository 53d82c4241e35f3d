/** Asks the server which edits it refuses, and compares that with the edits for which the library replaces an object. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { fingerprint } from '../../../lib/core/value';
import { identify } from '../../../lib/kubernetes/identity';
import { normalise } from '../../../lib/kubernetes/normalise';
import { immutableParts } from '../../../lib/providers/kubernetes/replacement';
import { builtinKindOf } from '../../support/arbitrary-objects';
import { job } from '../../support/changes';
import { useCluster } from '../../support/cluster';
import { edited, fixturesIn } from '../../support/fixtures';

const cluster = useCluster();

/** The cluster's own components write these, or their name fixes their spec. */
const LEFT_OUT = /^(Event|Node|CSINode|VolumeAttachment|ControllerRevision|ResourceSlice|IPAddress|APIService)$/;
const FILES = fs
  .readdirSync(path.join(__dirname, '../../fixtures/manifests'))
  .filter((file) => !/^(pod-features|pod-volumes|persistent-volume-sources|custom-resources)\./.test(file));
const OBJECTS = FILES.flatMap(fixturesIn).filter(({ kind }) => !LEFT_OUT.test(kind));

function partsOf(object) {
  const normalised = normalise(object, builtinKindOf(object), 34);
  return new Map(immutableParts(normalised, identify(object)).map(({ name, value }) => [name, fingerprint(value)]));
}

function isReplaced(before, after) {
  const next = partsOf(after);
  return [...partsOf(before)].some(([name, value]) => (next.get(name) ?? value) !== value);
}

/** Each leaf's path and value. Only the first item of a list, and a pod template's first fields, are looked at. */
function leavesOf(value, at = ''): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [[at, value]];
  if (Array.isArray(value)) return leavesOf(value[0] ?? null, `${at}[0]`);
  const leaves = Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${at}[${key}]`));
  return at.endsWith('[template]') ? leaves.slice(0, 4) : leaves;
}

const underOtherName = (object) => edited(object, 'metadata.name', `${object.metadata.name}x`);

/** Another value with which the server would create the object. It lists the values of an enum when it refuses one. */
async function validEdit(object, at, value) {
  const candidates = [typeof value === 'number' ? value + 1 : typeof value === 'boolean' ? !value : `${value}x`];
  for (const candidate of candidates) {
    const changed = edited(object, at, candidate);
    const { ok, body } = await cluster.api.dryRunCreate(underOtherName(changed));
    if (ok) return changed;
    const supported = candidates.length === 1 ? (/supported values: ([^\]]*)/.exec(body.message)?.[1] ?? '') : '';
    candidates.push(...[...supported.matchAll(/"([^"]+)"/g)].map(([, text]) => text).filter((text) => text !== value));
  }
}

test('an object is replaced exactly where the server refuses the edit', async () => {
  const differences = [];
  let [refused, taken] = [0, 0];
  for (const object of OBJECTS) {
    const { apiVersion, kind, metadata, ...body } = object;
    expect((await cluster.api.apply(object)).body.message).toBeUndefined();
    for (const [at, value] of leavesOf(body)) {
      const changed = value === null ? undefined : await validEdit(object, at, value);
      if (changed === undefined) continue;
      const { ok } = await cluster.api.dryRun(changed);
      if (ok) taken++;
      else refused++;
      if (isReplaced(object, changed) === ok) differences.push(`${kind} ${at}${ok ? ' is replaced needlessly' : ''}`);
    }
    await cluster.api.delete(object);
  }
  // The server refuses these too. docs/reference/emitted-output.md lists them.
  expect(differences).toEqual([
    'ConfigMap [immutable]',
    'Pod [spec][activeDeadlineSeconds]',
    // Only in a Pod whose matchLabelKeys the server has merged into its selectors.
    'Pod [spec][containers][0][image]',
    // Only until the claim is bound.
    'PersistentVolumeClaim [spec][volumeAttributesClassName]',
    'ReplicationController [spec][template][metadata][labels][app]',
  ]);
  expect(Math.min(refused, taken)).toBeGreaterThan(50);
});

test('writing out the defaults that the server fills in replaces nothing', async () => {
  // Admission adds more than defaults to a Pod, so each is tried as a Job's template.
  const jobs = ['pods.yaml', 'pod-volumes.yaml'].flatMap(fixturesIn).filter(({ kind }) => kind === 'Pod');
  const objects = [
    ...OBJECTS.filter((object) => object.kind !== 'Pod' && partsOf(object).size > 0),
    ...jobs.map(({ spec }) => edited(job('defaults'), 'spec.template.spec', { ...spec, restartPolicy: 'Never' })),
  ];
  const replaced = [];
  let tried = 0;
  for (const object of objects.map(underOtherName)) {
    const { ok, body: stored } = await cluster.api.dryRunCreate(object);
    if (!ok) continue;
    tried++;
    // These are made for the one object, and are no defaults.
    const written =
      object.kind === 'Job'
        ? edited(
            edited(stored, 'spec.selector', object.spec.selector),
            'spec.template.metadata',
            object.spec.template.metadata,
          )
        : stored;
    const [before, after] = [object, written].map((each) => [...partsOf(each).values()].join().split(','));
    if (isReplaced(object, written)) replaced.push(`${object.kind}: ${after.filter((text) => !before.includes(text))}`);
  }
  expect(replaced).toEqual([]);
  expect(tried).toBeGreaterThan(30);
});

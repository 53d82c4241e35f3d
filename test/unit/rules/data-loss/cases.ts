import { DataResource, TerraformVariable } from 'cdktf';
import { SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import { release } from '../../../support/charts';
import { configMap } from '../../../support/objects';
import type { RuleCase } from '../../../support/rule-case';
import { folderWith } from '../../../support/stack';

const labelling = (transform) => (stack) =>
  new SafeManifestSet(stack, 'shop', { sources: [configMap('a')], transform });
const adopting = (name) => (stack) =>
  new SafeManifest(stack, 'settings', { manifest: configMap(name(stack)), adopt: true });

const inFolder = (files) => (stack) => new SafeManifestSet(stack, 'shop', { sources: [{ path: folderWith(files) }] });
const SETTINGS = JSON.stringify(configMap('a'));

export const cases: RuleCase[] = [
  {
    title: 'a file that a failed download left empty',
    rule: 'empty-source',
    path: '',
    refused: inFolder({ 'settings.yaml': SETTINGS, 'operator.yaml': '' }),
    accepted: inFolder({ 'settings.yaml': SETTINGS, 'operator.yaml': '# Not in use.' }),
  },
  {
    title: "crds: 'upgrade' for a remote chart that was never pulled",
    rule: 'crds-not-available',
    path: 'crds',
    refused: release({ crds: 'upgrade' }),
    accepted: release({ crds: 'leave' }),
  },
  {
    title: 'a transform that changes its argument and returns nothing',
    rule: 'empty-set',
    path: 'transform',
    refused: labelling((object) => void (object.metadata.labels = { team: 'shop' })),
    accepted: labelling((object) => ({ ...object, metadata: { ...object.metadata, labels: { team: 'shop' } } })),
  },
  {
    title: "adopt on an object that is named after another resource's id",
    rule: 'adopt-unknown-at-plan',
    path: 'adopt',
    refused: adopting((stack) => new DataResource(stack, 'suffix').id),
    accepted: adopting((stack) => new TerraformVariable(stack, 'name', { type: 'string' }).stringValue),
  },
];

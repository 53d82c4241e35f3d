import * as path from 'node:path';
import { compare } from '../../../scripts/embedded/compare';
import { FILE_KINDS, type FileKind } from '../../../scripts/embedded/judges';
import { configsBelow } from '../../../scripts/embedded/originals';
import { CORPUS, describeWithCorpus } from '../../support/corpus';

const MUTANTS = 200;

function expectAgreement(kind: FileKind, folder: string) {
  const { errors, warned, missed, falseErrors, clean } = compare(kind, configsBelow([folder]), MUTANTS, 1);
  const refused = errors.length + warned.length + missed.length;
  expect(falseErrors).toEqual([]);
  expect(missed.slice(Math.floor(refused * 0.02))).toEqual([]);
  expect(errors.length).toBeGreaterThan(refused * 0.7);
  expect(Math.min(refused, clean.length)).toBeGreaterThan(MUTANTS / 5);
}

test.each(FILE_KINDS)('the rules agree with promtool or amtool on mutants of %s', (kind) => {
  expectAgreement(kind, path.join(__dirname, '../../fixtures/monitoring'));
});

describeWithCorpus('kube-prometheus', () => {
  test.each(['rules.yml', 'alertmanager.yml'] as const)('they agree on mutants of its %s', (kind) => {
    expectAgreement(kind, path.join(CORPUS, 'kube-prometheus'));
  });
});

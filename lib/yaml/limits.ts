import { LIMITS } from '../core/limits';
import { YamlError } from './problems';
import { sourceTooLarge } from './rules';

const MEBIBYTES = `${LIMITS.sourceBytes / 1024 ** 2} MiB`;
const grouped = (count: number): string => count.toLocaleString('en-US');

export const tooManyBytes = (): YamlError =>
  new YamlError(sourceTooLarge, 0, `This source is larger than ${MEBIBYTES}.`, 'split it into several files.');

export const tooManyTokens = (): YamlError =>
  new YamlError(
    sourceTooLarge,
    0,
    `This document has more than ${grouped(LIMITS.documentTokens)} scalars, punctuation marks and spaces.`,
    'split it into several documents, with one object in each.',
  );

export const tooDeep = (offset: number): YamlError =>
  new YamlError(
    sourceTooLarge,
    offset,
    `This is nested more than ${LIMITS.depth} levels deep.`,
    'nest it less deeply.',
  );

/** How much a node holds. */
export interface Size {
  values: number;
  characters: number;
}

/** What the aliases of one source have added, over all its documents. */
export class AliasBudget {
  private readonly spent: Size = { values: 0, characters: 0 };

  spend({ values, characters }: Size, offset: number): void {
    this.spent.values += values;
    this.spent.characters += characters;
    if (this.spent.values <= LIMITS.values && this.spent.characters <= LIMITS.sourceBytes) return;
    const message = `The aliases of this source expand to more than ${grouped(LIMITS.values)} values or ${MEBIBYTES}.`;
    throw new YamlError(sourceTooLarge, offset, message, 'use fewer aliases of large or aliased values.');
  }
}

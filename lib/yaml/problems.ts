import type { RuleInfo } from '../core/finding';

/** A problem at an offset of a document. Thrown where the document can't be read any further. */
export class YamlError {
  constructor(
    readonly rule: RuleInfo,
    readonly offset: number,
    readonly message: string,
    readonly fix: string,
  ) {}
}

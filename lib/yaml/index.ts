import type { Locator, RuleInfo, SourceLocation } from '../core/finding';
import type { Value } from '../core/value';

export const YAML_RULES: readonly RuleInfo[] = [];

export interface YamlDocument {
  readonly value: Value;
  readonly locate: Locator;
}

/** Why a source, or a part of it, can't be read. */
export interface SourceProblem {
  readonly rule: RuleInfo;
  readonly message: string;
  readonly fix: string;
  readonly source?: SourceLocation;
}

/** Empty and comment-only documents are left out. */
export interface Parsed {
  readonly documents: readonly YamlDocument[];
  readonly problems: readonly SourceProblem[];
}

/** Reads YAML or JSON as kubectl and Helm do. `file` names it in findings. Never throws. */
export declare function parseYaml(content: string | Uint8Array, file: string): Parsed;

/** Reads one file, named in findings relative to the working directory. Never throws. */
export declare function readYamlFile(absolutePath: string): Parsed;

/** Reads a file, or the manifests below a folder in a stable order. Never throws. */
export declare function readManifestFiles(absolutePath: string): Parsed;

import type { RuleInfo } from '../core/finding';
import {
  duplicateKey,
  ignoredSource,
  invalidYaml,
  sourceTooLarge,
  unreadableSource,
  unrenderedTemplate,
} from './problems';

export { readManifestFiles, readYamlFile } from './files';
export { type Parsed, parseYaml, type YamlDocument } from './parse';
export type { SourceProblem } from './problems';

export const YAML_RULES: readonly RuleInfo[] = [
  unreadableSource,
  invalidYaml,
  unrenderedTemplate,
  sourceTooLarge,
  duplicateKey,
  ignoredSource,
];

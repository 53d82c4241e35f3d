export { readManifestFiles, readYamlFile } from './files';
export { type Parsed, parseYaml, type YamlDocument } from './parse';

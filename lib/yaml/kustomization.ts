import type { DeferredFinding } from '../core/finding';
import { isMap, type Value, valueAt } from '../core/value';
import type { Parsed, YamlDocument } from './parse';
import { ignoredSource } from './rules';

/** Flux has a real kind of this name, in another group and often in a file of this name. */
function isKustomization(value: Value, fileName: string): boolean {
  const apiVersion = valueAt(value, 'apiVersion');
  if (typeof apiVersion === 'string') return apiVersion.startsWith('kustomize.config.k8s.io/');
  return /^kustomization(\.ya?ml)?$/i.test(fileName);
}

const CHANGES =
  /^(name(space|Prefix|Suffix)|common(Labels|Annotations)|labels|images|replicas|replacements|components|helmCharts|patches(StrategicMerge|Json6902)?|(configMap|secret)Generator)$/;

function problemWith({ value, locate }: YamlDocument): DeferredFinding {
  const changes = isMap(value) ? Object.keys(value).filter((key) => CHANGES.test(key)) : [];
  const lost = changes.length > 0 ? `, without its ${changes.join(', ')}` : '';
  return {
    rule: ignoredSource,
    message: `This kustomization is left out: the manifests in the folder are delivered as they are${lost}, whichever it lists.`,
    fix: 'to have it carried out, save the output of `kubectl kustomize` and name that file as the source.',
    source: locate([]),
  };
}

/** A kustomization is an instruction to a program that synth doesn't run, not an object. */
export function withoutKustomizations({ documents, problems }: Parsed, fileName: string): Parsed {
  const found = new Set(documents.filter(({ value }) => isKustomization(value, fileName)));
  return {
    documents: documents.filter((document) => !found.has(document)),
    problems: [...problems, ...[...found].map(problemWith)],
  };
}

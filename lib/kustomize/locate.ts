/** Leads from a value that kustomize printed to the line that gave it: in a resource, a patch or a kustomization. */
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Locator, ValueLocation } from '../core/finding';
import { visitValues } from '../core/leaves';
import { once } from '../core/once';
import { formatPath, type Path } from '../core/path';
import { isMap, listAt, type Value, valueAt } from '../core/value';
import { listItems } from '../kubernetes/list';
import type { YamlDocument } from '../yaml';
import type { KustomizeInput } from './inputs';

/** The keys by which Kubernetes merges the items of its lists. */
const MERGE_KEYS = ['mountPath', 'name', 'containerPort', 'port', 'type', 'ip', 'key'];
const GENERATORS: Readonly<Record<string, string>> = { ConfigMap: 'configMapGenerator', Secret: 'secretGenerator' };

/** Where a kustomization or a built-in plugin sets a field itself: the object's path, and the setting's. */
const SETTINGS: readonly (readonly [field: RegExp, setting: RegExp])[] = [
  [/namespace$/, /^namespace$/],
  [/^spec\.replicas$/, /^replicas\[\d+\]\.count$/],
  [/\bimage$/, /^images\[\d+\]\.(?:newName|newTag|digest)$/],
  [/\b(?:labels|matchLabels|selector)[.[]/, /^(?:commonLabels|labels(?:\[\d+\]\.pairs)?)(?:\.|\[\D)/],
  [/\bannotations[.[]/, /^(?:commonAnnotations|annotations)[.[]/],
];

const nameOf = (object: Value): string => String(valueAt(object, 'metadata', 'name') ?? '');
const isScalar = (value: Value | undefined): boolean => !isMap(value) && !Array.isArray(value);

/** The path in `written` that stands for this one in `built`, whose lists may have another order. */
function pathIn(written: Value | undefined, built: Value | undefined, [step, ...rest]: Path): Path | undefined {
  if (written === undefined || step === undefined) return written === undefined ? undefined : [];
  const item = valueAt(built, step);
  let own = step;
  if (typeof step === 'number' && Array.isArray(written)) {
    const key = MERGE_KEYS.find((each) => valueAt(item, each) !== undefined);
    const isSame = (other: Value): boolean => (key ? valueAt(other, key) === valueAt(item, key) : other === item);
    // An item that is there twice keeps its position.
    if ((key || isScalar(item)) && !isSame(written[step] ?? null)) own = written.findIndex(isSame);
  }
  const below = pathIn(valueAt(written, own), item, rest);
  return below && [own, ...below];
}

/** The line of a path, if this source has it; with `isExact`, only if it also has the value. */
type Source = (path: Path, isExact: boolean) => ValueLocation | undefined;

function sourceOf({ value, locate }: YamlDocument, built: Value | undefined): Source {
  return (path, isExact) => {
    const at = pathIn(value, built, path);
    const wanted = valueAt(built, ...path);
    return at && (!isExact || !isScalar(wanted) || valueAt(value, ...at) === wanted) ? locate(at) : undefined;
  };
}

const below = ({ value, locate }: YamlDocument, at: Path): YamlDocument => ({
  value: valueAt(value, ...at) ?? null,
  locate: (path) => locate([...at, ...path]),
});

/** One operation of a JSON patch. Later ones may have moved the items of a list, so any position fits. */
function operationSource(operation: YamlDocument, object: Value): Source {
  const steps = String(valueAt(operation.value, 'path')).split('/').slice(1);
  const fits = (step: string, actual: string | number | undefined): boolean =>
    typeof actual === 'number' ? /^(?:-|\d+)$/.test(step) : step.replaceAll('~1', '/').replaceAll('~0', '~') === actual;
  return (path, isExact) => {
    if (!isExact || !steps.every((step, depth) => fits(step, path[depth]))) return undefined;
    const built = valueAt(object, ...path.slice(0, steps.length));
    return sourceOf(below(operation, ['value']), built)(path.slice(steps.length), true);
  };
}

function settingsSource({ value: kustomization, locate }: YamlDocument, object: Value): Source {
  return (path, isExact) => {
    const setting = SETTINGS.find(([field]) => field.test(formatPath(path)))?.[1];
    const [key, wanted] = [path.at(-1), valueAt(object, ...path)];
    let found: Path | undefined;
    if (!isExact || setting === undefined || !isScalar(wanted)) return undefined;
    visitValues(kustomization, (leaf, at) => {
      if (!setting.test(formatPath(at))) return;
      const isPart = at[0] === 'images' && String(wanted).includes(String(leaf));
      if (isPart || (leaf === wanted && (at.at(-1) === key || at[0] === 'replicas'))) found = at;
    });
    return found && locate(found);
  };
}

/** An entry of `configMapGenerator` or `secretGenerator`. A key leads to its literal, its file, or its line in an env file. */
function generatorSource({ value, locate }: YamlDocument): Source {
  return ([field, key], isExact) => {
    let found: ValueLocation | undefined;
    visitValues(field === 'metadata' ? null : value, (leaf, at) => {
      if (at[0] === 'envs') {
        const file = join(dirname(locate(at)?.file ?? ''), String(leaf));
        const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
        const line = lines.findIndex((text) => text.trim().startsWith(`${key}=`)) + 1;
        if (line > 0) found = { file, line };
      } else if (at.length === 2 && `/${String(leaf).split('=')[0]}`.endsWith(`/${key}`)) found = locate(at);
    });
    return found ?? (isExact ? undefined : locate([]));
  };
}

/** Each object, or each operation of a JSON patch. */
function documentsOf({ parsed }: KustomizeInput): YamlDocument[] {
  return parsed().documents.flatMap((each) => listItems(each.value)?.map(({ at }) => below(each, at)) ?? each);
}

const itemsOf = (document: YamlDocument, ...at: string[]): YamlDocument[] =>
  listAt(document.value, ...at).map((_, index) => below(document, [...at, index]));

/** The resource that an object was built from. Prefixes, suffixes and patches may have changed its name. */
function resourceOf(object: Value, inputs: readonly KustomizeInput[]): YamlDocument | undefined {
  const likeness = ({ value }: YamlDocument): number => {
    let same = nameOf(object).includes(nameOf(value)) ? 1e6 * nameOf(value).length : 0;
    visitValues(value, (leaf, path) => void (same += Number(valueAt(object, ...path) === leaf)));
    return same;
  };
  return inputs
    .flatMap((input) => (input.role === 'resource' ? documentsOf(input) : []))
    .filter(({ value }) => valueAt(value, 'kind') === valueAt(object, 'kind'))
    .map((document) => ({ document, likeness: likeness(document) }))
    .sort((a, b) => b.likeness - a.likeness)[0]?.document;
}

/** All that may have given a value of the object. The first that has the value counts. */
function sourcesOf(object: Value, inputs: readonly KustomizeInput[]): Source[] {
  const kind = valueAt(object, 'kind');
  // A target's name is a pattern. Its text up to the first special character will do, as the value must fit too.
  const isNamed = (name: Value | undefined): boolean =>
    nameOf(object).includes(/^[\w-]*/.exec(String(name ?? ''))?.[0] ?? '');
  const ofKustomizations = inputs.flatMap((input) =>
    /^(?:kustomization|plugin)$/.test(input.role) ? documentsOf(input) : [],
  );
  // The longest name fits best, and among equal names an overlay's entry overrides its base's.
  const generators = ofKustomizations
    .toReversed()
    .flatMap((document) => itemsOf(document, GENERATORS[String(kind)] ?? ''))
    .filter(({ value }) => isNamed(valueAt(value, 'name')))
    .sort((a, b) => String(valueAt(b.value, 'name')).length - String(valueAt(a.value, 'name')).length);
  const likest = resourceOf(object, inputs);
  const generatedName = String(valueAt(generators[0]?.value, 'name') ?? '');
  const isGenerated =
    generators.length > 0 &&
    !(likest && isNamed(nameOf(likest.value)) && nameOf(likest.value).length >= generatedName.length);
  const patches = inputs.flatMap((input) =>
    (input.role === 'patch' ? documentsOf(input) : []).flatMap((patch) => {
      const target = input.target ?? { kind: valueAt(patch.value, 'kind') ?? null, name: nameOf(patch.value) };
      if ((valueAt(target, 'kind') ?? kind) !== kind || !isNamed(valueAt(target, 'name'))) return [];
      return valueAt(patch.value, 'op') === undefined ? sourceOf(patch, object) : operationSource(patch, object);
    }),
  );
  return [
    ...(likest && !isGenerated ? [sourceOf(likest, object)] : []),
    ...generators.map(generatorSource),
    ...patches,
    ...ofKustomizations.map((document) => settingsSource(document, object)),
  ];
}

/** The inputs are read only for the first finding. */
export function locatorFor(object: Value, inputs: readonly KustomizeInput[]): Locator {
  const sources = once(() => sourcesOf(object, inputs));
  const locate: Locator = (path) => {
    for (const isExact of [true, false]) {
      for (const source of sources()) {
        const found = source(path, isExact);
        if (found) return found;
      }
    }
    return path.length > 0 ? locate(path.slice(0, -1)) : inputs.at(-1)?.parsed().documents[0]?.locate([]);
  };
  return locate;
}

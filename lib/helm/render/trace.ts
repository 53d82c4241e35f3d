/** Leads from a place in a rendered object to the user's value there, by comparing the two. It needs no render. */
import { visitValues } from '../../core/leaves';
import { once } from '../../core/once';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { fingerprint, isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { parseYaml } from '../../yaml';
import { entriesOfSecret } from './live-objects';
import type { Renderer } from './renderer';

interface Node {
  readonly path: Path;
  readonly value: Value;
}

export interface Trace {
  /** In the values. */
  readonly path: Path;
  /** No other value fits as well. */
  readonly isUnique: boolean;
}

export function nodesOf(value: Value, path: Path = []): Node[] {
  const entries = Array.isArray(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
  return [{ path, value }, ...entries.flatMap(([key, item]) => nodesOf(item, [...path, key]))];
}

const isScalar = (value: Value | undefined): boolean => !Array.isArray(value) && !isMap(value);
const keysOf = (path: Path): string[] => path.filter((step) => typeof step === 'string');

/** Whether all of a user's value is in a rendered one, beside what the chart's defaults and templates add. */
export function isIn(written: Value, rendered: Value | undefined): boolean {
  if (rendered === undefined) return written === null;
  if (Array.isArray(written)) {
    return Array.isArray(rendered) && written.every((item) => rendered.some((other) => isIn(item, other)));
  }
  if (!isMap(written)) return isScalar(rendered) && String(written).trim() === String(rendered).trim();
  return isMap(rendered) && Object.entries(written).every(([key, item]) => isIn(item, valueAt(rendered, key)));
}

/** Unlike `true`, `1` or `{}`, it is hardly there by chance. */
function isDistinctive(value: Value): boolean {
  if (value instanceof Unknown) return true;
  if (isScalar(value)) return typeof value !== 'boolean' && value !== null && String(value).length >= 3;
  return nodesOf(value).some((node) => node.value !== null && isScalar(node.value));
}

/** How many keys two paths share at their ends. */
function sharedKeys(a: Path, b: Path): number {
  const [left, right] = [keysOf(a).reverse(), keysOf(b).reverse()];
  const differs = left.findIndex((key, index) => key !== right[index]);
  return differs < 0 ? left.length : differs;
}

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString();

/** A path may lead on into a file that the object holds as text. */
export function renderedAt(object: ValueMap, path: Path): Value | undefined {
  const isEncoded = object.kind === 'Secret' && path[0] === 'data';
  return path.reduce<Value | undefined>((value, step, depth) => {
    const text = isEncoded && depth === 2 && typeof value === 'string' ? decoded(value) : value;
    const inner = typeof text === 'string' ? parseYaml(text, '').documents[0]?.value : text;
    return valueAt(inner, step);
  }, object);
}

export class Tracer {
  constructor(private readonly renderer: Renderer) {}

  private readonly nodes = once(() => nodesOf(this.renderer.used()).slice(1));

  private readonly texts = once(
    () =>
      new Set(
        this.nodes().flatMap((node) =>
          isScalar(node.value) && !this.repeatsDefault(node) ? String(node.value).trim() : [],
        ),
      ),
  );

  /** Whether a value of the user's may stand in the object's `spec`, or in one of its files. */
  reachesContent(object: ValueMap): boolean {
    const { kind, spec = null, data } = object;
    const files = Object.values(kind === 'Secret' ? entriesOfSecret(object) : isMap(data) ? data : {}).map(String);
    let isInSpec = false;
    visitValues(spec, (leaf) => (isInSpec ||= this.texts().has(String(leaf).trim())));
    const firstLines = files.length > 0 ? [...this.texts()].map((text) => text.split('\n')[0] ?? '') : [];
    return isInSpec || firstLines.some((line) => files.some((file) => file.includes(line)));
  }

  /** The user's value that stands at this path of the object, or that lacks the field which the path names. */
  trace(object: ValueMap, path: Path): Trace | undefined {
    let present = path;
    while (renderedAt(object, present) === undefined) present = present.slice(0, -1);
    const found = this.match(present, renderedAt(object, present) ?? null);
    return found && { ...found, path: [...found.path, ...path.slice(present.length)] };
  }

  /** The user's value that holds a whole map or list around this path. */
  traceAround(object: ValueMap, path: Path): Trace | undefined {
    const around = path.slice(0, -1);
    return around.length > 1 ? this.match(around, renderedAt(object, around) ?? null) : undefined;
  }

  /** The user's values that are part of the text at this path, as a tag is of an image. Of several, the map that holds them. */
  traceWithin(object: ValueMap, path: Path): Trace | undefined {
    const text = renderedAt(object, path);
    if (typeof text !== 'string') return undefined;
    const [first, ...others] = this.nodes()
      .filter((node) => isScalar(node.value) && isDistinctive(node.value) && text.includes(String(node.value)))
      .flatMap((node) => (this.repeatsDefault(node) ? [] : [node.path]));
    const differsAt = first?.findIndex((step, depth) => others.some((other) => other[depth] !== step)) ?? -1;
    return first && { path: differsAt > 0 ? first.slice(0, differsAt) : first, isUnique: false };
  }

  private match(path: Path, rendered: Value): Trace | undefined {
    const fitting = this.nodes().filter(
      (node) =>
        isIn(node.value, rendered) &&
        (isDistinctive(node.value) || sharedKeys(node.path, path) > 0) &&
        !this.repeatsDefault(node),
    );
    const ranked = fitting.map((node) => ({ node, rank: sharedKeys(node.path, path) })).sort((a, b) => b.rank - a.rank);
    const [best, next] = ranked;
    return best && { path: best.node.path, isUnique: best.rank > (next?.rank ?? -1) };
  }

  /** People copy the whole of values.yaml, and the chart's faults with it. */
  private repeatsDefault({ path, value }: Node): boolean {
    const list = path.findIndex((step) => typeof step === 'number');
    const setting = list < 0 ? path : path.slice(0, list);
    const written = list < 0 ? value : valueAt(this.renderer.used(), ...setting);
    return fingerprint(this.renderer.defaultsAt(setting)[0]) === fingerprint(written);
  }
}

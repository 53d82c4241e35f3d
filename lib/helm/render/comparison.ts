/** What a value does to a chart, as seen by rendering with another in its place. */
import { once } from '../../core/once';
import type { Path } from '../../core/path';
import { rewriteEntries, rewriteItems, withValueAt } from '../../core/rewrite';
import { fingerprint, isMap, kindOf, type Value, valueAt, type ValueMap } from '../../core/value';
import { type ChartDocument, objectsIn, renderedDocuments } from './documents';
import { parseYaml } from '../../yaml';
import { another, changedAt } from './culprit';
import { BASE64 } from './placeholders';
import type { Renderer } from './renderer';
import { isIn, nodesOf } from './trace';

/** Whether `other` is like `ours` wherever `again`, a second render of our values, is: the rest is random. */
function agrees(ours: Value | undefined, again: Value | undefined, other: Value | undefined): boolean {
  if (fingerprint(ours) === fingerprint(other)) return true;
  const [a, b, c] = [ours, again, other].map((each) =>
    typeof each === 'string' && each.includes('\n') ? each.split('\n') : each,
  );
  const keys = (value: Value | undefined): (string | number)[] =>
    Array.isArray(value) ? [...value.keys()] : isMap(value) ? Object.keys(value) : [];
  if (keys(a).length === 0) return fingerprint(a) !== fingerprint(b);
  const isSameShape = keys(a).length === keys(c).length;
  return isSameShape && keys(a).every((key) => agrees(valueAt(a, key), valueAt(b, key), valueAt(c, key)));
}

/** The value with each YAML or JSON file in it read, in base64 or not, but for the text that is `sought`. */
function withFilesRead(value: Value, sought: string): Value {
  if (Array.isArray(value)) return rewriteItems(value, (item) => withFilesRead(item, sought));
  if (isMap(value)) return rewriteEntries(value, (item) => withFilesRead(item, sought));
  if (typeof value !== 'string' || value.trim() === sought) return value;
  const text = BASE64.test(value) ? Buffer.from(value, 'base64').toString() : value;
  const read = /\n|^\{"/.test(text) ? parseYaml(text, '').documents[0]?.value : undefined;
  return isMap(read) || Array.isArray(read) ? read : value;
}

const not = (answer: boolean | undefined): boolean | undefined => (answer === undefined ? undefined : !answer);

/** Only for a release whose render is complete. Each answer is undefined where the renders have run out. */
export class RenderComparison {
  constructor(
    private readonly renderer: Renderer,
    private readonly documents: readonly ChartDocument[],
  ) {}

  static of(renderer: Renderer): RenderComparison | undefined {
    const documents = renderer.documents();
    return documents && renderer.whyPartial === undefined ? new RenderComparison(renderer, documents) : undefined;
  }

  /** Whether the chart prints this key with this value, in YAML or JSON, as it does with a block that it copies. */
  prints(key: string, value: Value): boolean {
    const isInline = typeof value !== 'object' && !String(value).includes('\n');
    const ends = isInline ? ['', '"', "'"].map((mark) => ` ${mark}${String(value)}${mark}\n`) : [''];
    const forms = [...ends.map((end) => ` ${key}:${end}`), `"${key}":${isInline ? fingerprint(value) : ''}`];
    return forms.some((form) => this.documents.some(({ text }) => text.includes(form)));
  }

  /** Those of the paths whose text the chart prints nowhere, as one render with another word at each shows. */
  unprintedOf(paths: readonly Path[]): Path[] {
    const wordFor = (path: Path): string => `probe${paths.indexOf(path)}x`;
    const probes = paths.reduce<Value>((all, path) => withValueAt(all, path, wordFor(path)), this.renderer.values);
    const others = paths.length > 0 ? renderedDocuments(this.renderer.trial(probes as ValueMap)) : [];
    return paths.filter((path) => !others.some(({ text }) => text.includes(wordFor(path))));
  }

  /** Whether Helm gets this very text, and no placeholder for it. */
  isGiven(path: Path, text: string): boolean {
    return valueAt(this.renderer.values, ...path) === text;
  }

  /** Whether another value at these paths, or none, changes anything. */
  matters(...paths: Path[]): boolean | undefined {
    const { values } = this.renderer;
    return not(this.rendersAlike(changedAt(values, paths)) && this.rendersAlike(changedAt(values, paths, another)));
  }

  /** Whether the value at a path, or one like it, would change anything under this key. An empty one has no like. */
  mattersAs(path: Path, key: string): boolean | undefined {
    const value = valueAt(this.renderer.values, ...path) ?? null;
    const renamed = [...path.slice(0, -1), key];
    const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    return not(this.rendersAsWith(renamed, value) && (isEmpty || this.rendersAsWith(renamed, another(value))));
  }

  /** Whether a key that no template can know changes the render too, as where a chart takes a checksum of its values. */
  showsAnyKeyIn(path: Path): boolean {
    return this.rendersAsWith([...path, 'unheardOfKey'], 'other') === false;
  }

  /** Those of the paths at which neither another value nor none changes anything. */
  inertOf(paths: readonly Path[]): Path[] {
    if (paths.length === 0) return [];
    const matters = this.matters(...paths);
    if (!matters || paths.length === 1) return matters === false ? [...paths] : [];
    const half = Math.ceil(paths.length / 2);
    return [...this.inertOf(paths.slice(0, half)), ...this.inertOf(paths.slice(half))];
  }

  /** Whether the chart renders as it would with this value at a path. */
  rendersAsWith(path: Path, value: Value): boolean | undefined {
    return this.rendersAlike(withValueAt(this.renderer.values, path, value) as ValueMap);
  }

  /**
   * What becomes of a text that renders otherwise than the value that it spells. `passed-on`: it stands as text where
   * that value would. `switches`: a boolean would give other objects. `parsed`: printed bare, it turns into that value.
   */
  fateOfText(path: Path, text: string, meant: Value): 'passed-on' | 'switches' | 'parsed' | 'other' {
    const render = this.renderer.render(withValueAt(this.renderer.values, path, meant) as ValueMap);
    if (render.outcome !== 'rendered') return 'other';
    const others = renderedDocuments(render);
    const differing = (a: readonly ChartDocument[], b: readonly ChartDocument[]): Value =>
      withFilesRead(objectsIn(...a.filter((one) => !b.some((other) => other.text === one.text))), text.trim());
    const [ours, theirs] = [differing(this.documents, others), differing(others, this.documents)];
    const asText = nodesOf(ours).filter(({ value }) => typeof value === 'string' && value.trim() === text.trim());
    const isMeant = (value: Value | undefined): boolean => kindOf(value) === kindOf(meant) && isIn(meant, value);
    if (asText.some((node) => isMeant(valueAt(theirs, ...node.path)))) return 'passed-on';
    if (typeof meant === 'boolean')
      return objectsIn(...others).length === objectsIn(...this.documents).length ? 'other' : 'switches';
    return asText.length === 0 && nodesOf(ours).some(({ value }) => isMeant(value)) ? 'parsed' : 'other';
  }

  private readonly again = once(() => renderedDocuments(this.renderer.render(this.renderer.values, 1)));

  /** A value may matter only to an upgrade. */
  private rendersAlike(values: ValueMap): boolean | undefined {
    return this.installsAlike(values) && (this.upgrade() === undefined || this.upgrade()?.installsAlike(values));
  }

  private readonly upgrade = once(() => {
    const { renderer } = this;
    const upgrade = renderer.hasInTemplates(/IsUpgrade|IsInstall|Revision/) ? renderer.upgrade() : undefined;
    return upgrade && RenderComparison.of(upgrade);
  });

  private installsAlike(values: ValueMap): boolean | undefined {
    const render = this.renderer.trial(values);
    if (render.outcome !== 'rendered') return render.outcome === 'failed' ? false : undefined;
    const others = renderedDocuments(render);
    return (
      others.length === this.documents.length &&
      this.documents.every(
        (ours, index) =>
          ours.text === others[index]?.text ||
          agrees(objectsIn(ours), objectsIn(this.again()[index]), objectsIn(others[index])),
      )
    );
  }
}

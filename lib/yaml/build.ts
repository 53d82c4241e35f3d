import type { Alias, ParsedNode, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import type { ValueLocation } from '../core/finding';
import { LIMITS } from '../core/limits';
import { isMap, put, type Value, type ValueMap } from '../core/value';
import { readBlockScalar } from './block-scalar';
import { yaml } from './lexer';
import { type AliasBudget, type Size, tooDeep } from './limits';
import { YamlError } from './problems';
import type { Repeat, RepeatsInMap } from './repeats';
import { invalidYaml } from './rules';
import { keyText, numberValue, type Resolved, resolvePlain, resolveTagged, STANDARD_TAG } from './scalar';

/** Where a value was written, and where its entries or items were. */
export interface PositionNode {
  readonly offset: number;
  children?: Map<string | number, PositionNode>;
  scalar?: ValueLocation['scalar'];
}

interface Anchored extends Size {
  readonly node: ParsedNode;
  readonly value: Value;
  readonly place: PositionNode | undefined;
}

const invalid = (node: ParsedNode, message: string, fix: string, cause?: 'no-json'): YamlError =>
  new YamlError(invalidYaml, node.range[0], message, fix, cause);

function resolve(node: Scalar.Parsed, text: string): Resolved {
  const { tag, srcToken: token } = node;
  const source = token?.type === 'block-scalar' ? readBlockScalar(text, token.offset, token.indent) : node.source;
  if (tag === undefined) return node.type === 'PLAIN' ? resolvePlain(source) : source;
  const value = resolveTagged(tag, source);
  if (value !== undefined) return value;
  throw invalid(node, `This value does not fit its tag, !!${tag.slice(STANDARD_TAG.length)}.`, 'remove the tag.');
}

function scalarValue(node: Scalar.Parsed, text: string): Value {
  const value = resolve(node, text);
  if (typeof value !== 'number' && typeof value !== 'bigint') return value;
  if (Number.isFinite(Number(value))) return numberValue(value);
  const message = 'YAML reads this as infinity or as not a number, which JSON lacks.';
  throw invalid(node, message, 'put it in quotes.', 'no-json');
}

function isMergeKey(key: ParsedNode): boolean {
  if (!yaml().isScalar(key) || key.source !== '<<') return false;
  return key.tag === undefined ? key.type === 'PLAIN' : key.tag === `${STANDARD_TAG}merge`;
}

/** An alias gets a copy, so that a change to one place never shows in another. */
function copy(value: Value, depth: number, offset: number): Value {
  if (!Array.isArray(value) && !isMap(value)) return value;
  if (depth >= LIMITS.depth) throw tooDeep(offset);
  if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1, offset));
  const map: ValueMap = {};
  for (const [key, item] of Object.entries(value)) put(map, key, copy(item, depth + 1, offset));
  return map;
}

function childPlace(parent: PositionNode | undefined, step: string | number, offset: number): PositionNode | undefined {
  if (parent === undefined) return undefined;
  const place = { offset };
  (parent.children ??= new Map()).set(step, place);
  return place;
}

/** Makes the value of one document from its syntax tree, as go-yaml does. Throws a YamlError. */
export class Builder {
  readonly repeats: RepeatsInMap[] = [];
  /** An entry is undefined while its node is being built. */
  private readonly anchors = new Map<string, Anchored | undefined>();
  private readonly built: Size = { values: 0, characters: 0 };

  constructor(
    private readonly text: string,
    private readonly budget: AliasBudget,
  ) {}

  /** With a `place`, it also notes there where everything below was written. */
  build(node: ParsedNode | null, depth: number, place?: PositionNode): Value {
    if (node === null) return null;
    if (yaml().isAlias(node)) return this.expand(node, depth, place);
    if (node.anchor === undefined) return this.buildContent(node, depth, place);

    const { values, characters } = this.built;
    this.anchors.set(node.anchor, undefined);
    const value = this.buildContent(node, depth, place);
    const size = { values: this.built.values - values, characters: this.built.characters - characters };
    this.anchors.set(node.anchor, this.anchors.get(node.anchor) ?? { node, value, place, ...size });
    return value;
  }

  private buildContent(node: Exclude<ParsedNode, Alias>, depth: number, place?: PositionNode): Value {
    this.built.values++;
    if (yaml().isScalar(node)) {
      this.built.characters += node.source.length;
      const value = scalarValue(node, this.text);
      if (place && typeof value !== 'string') place.scalar = { text: node.source, value };
      return value;
    }
    if (depth >= LIMITS.depth) throw tooDeep(node.range[0]);
    return yaml().isMap(node) ? this.buildMap(node, depth + 1, place) : this.buildList(node, depth + 1, place);
  }

  private target(alias: Alias.Parsed): Anchored {
    const anchored = this.anchors.get(alias.source);
    if (anchored === undefined) {
      throw this.anchors.has(alias.source)
        ? invalid(alias, 'This alias stands inside the value that it refers to.', 'move it out of that value.')
        : invalid(
            alias,
            'A value that starts with * is an alias, and no anchor of this name comes before it in this document.',
            'put the value in quotes if it is text, or define the anchor above it.',
          );
    }
    this.budget.spend(anchored, alias.range[0]);
    this.built.values += anchored.values;
    this.built.characters += anchored.characters;
    return anchored;
  }

  private expand(alias: Alias.Parsed, depth: number, place?: PositionNode): Value {
    const anchored = this.target(alias);
    if (place) Object.assign(place, { children: anchored.place?.children, scalar: anchored.place?.scalar });
    return copy(anchored.value, depth, alias.range[0]);
  }

  private buildList(node: YAMLSeq.Parsed, depth: number, place?: PositionNode): Value[] {
    return node.items.map((item, index) => {
      const value = this.build(item, depth, childPlace(place, index, item.range[0]));
      const last = this.repeats.at(-1);
      if (last?.map === value) last.isListItem = true;
      return value;
    });
  }

  private buildKey(key: ParsedNode): string {
    if (key.anchor !== undefined) this.build(key, 0);
    const node = yaml().isAlias(key) ? this.target(key).node : key;
    const text = yaml().isScalar(node) ? keyText(resolve(node, this.text)) : undefined;
    if (text === undefined) {
      const message = 'This key is null, a list, a map or a huge number, and JSON has no such keys.';
      throw invalid(key, message, 'quote it.', 'no-json');
    }
    this.built.characters += text.length;
    return text;
  }

  private buildMap(node: YAMLMap.Parsed, depth: number, place?: PositionNode): ValueMap {
    const map: ValueMap = {};
    const written = new Map<string, number>();
    const repeats: Repeat[] = [];
    for (const { key: keyNode, value } of node.items) {
      const later = keyNode.range[0];
      if (isMergeKey(keyNode)) {
        for (const key of this.merge(map, value ?? keyNode, depth, place)) {
          const earlier = written.get(key);
          if (earlier !== undefined) repeats.push({ key, earlier, later, byMerge: true });
          written.delete(key);
        }
      } else {
        const key = this.buildKey(keyNode);
        const earlier = written.get(key);
        if (earlier !== undefined) repeats.push({ key, earlier, later, byMerge: false, lost: map[key] });
        written.set(key, later);
        put(map, key, this.build(value, depth, childPlace(place, key, later)));
      }
    }
    if (repeats.length > 0) this.repeats.push({ map, repeats });
    return map;
  }

  /** Unlike the YAML specification, go-yaml lets a merge replace the keys above it. Returns the keys that it set. */
  private merge(map: ValueMap, node: ParsedNode, depth: number, place?: PositionNode): string[] {
    const merged: PositionNode | undefined = place && { offset: node.range[0] };
    const value = this.build(node, depth - 1, merged);
    const isList = yaml().isSeq(node) && Array.isArray(value);
    const sources = isList ? value.map((item, index) => [item, merged?.children?.get(index)] as const) : [];
    return (isList ? sources.reverse() : [[value, merged] as const]).flatMap(([source, from]) => {
      if (!isMap(source)) {
        throw invalid(node, 'The merge key << takes a map or a list of maps.', 'write <<: *name, or quote the key.');
      }
      for (const [key, item] of Object.entries(source)) put(map, key, item);
      if (place) from?.children?.forEach((child, key) => (place.children ??= new Map()).set(key, child));
      return Object.keys(source);
    });
  }
}

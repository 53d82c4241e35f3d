/** Terraform's marks don't follow a secret into the live object or through a chart, so its text is sought too. */
import { visitValues } from '../../core/leaves';
import { rewriteEntries } from '../../core/rewrite';
import { namesSecret } from '../../core/secret-names';
import { maskText } from '../../core/secret-shapes';
import { MASK, secretsIn, secretsInObject, withoutSecrets } from '../../core/secrets';
import { Unknown } from '../../core/unknown';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Plan, StateModule } from './plan';
import { valuesLayers } from './release-values';

/** A shorter text occurs in others by chance, so it is secret only as a whole value. */
const SHORTEST_SOUGHT = 4;
/** Shorter entries of a Secret, and of a sensitive document, are often names that stand in many places. */
const SHORTEST_UNIQUE = 16;

/** A chart's checksum of a Secret would let a password be guessed, and tells a reader nothing. */
export const HASH = /^(?:[\da-f]{64}|[\da-f]{128})$/;

const WORD = /[\p{L}\p{N}]+/gu;
export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

const BASE64_RUN = /[A-Za-z0-9+/]{6,}/g;
const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString();

/** As it may stand in a URL, in JSON, in quotes and in base64, and each of its lines where it is indented. */
function spellings(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.trim().length >= SHORTEST_UNIQUE);
  const inUrl = new URLSearchParams({ '': text }).toString().slice(1);
  const escaped = [inUrl, inUrl.replaceAll('+', '%20'), JSON.stringify(text).slice(1, -1), text.replaceAll("'", "''")];
  const base64 = Buffer.from(text).toString('base64').replace(/=+$/, '');
  return [text, ...lines, ...escaped, base64].map((each) => each.trim().toLowerCase());
}

function anyOf(texts: Iterable<string>): RegExp {
  const sought = [...texts].flatMap(spellings).filter(({ length }) => length >= SHORTEST_SOUGHT);
  const escaped = [...new Set(sought)]
    .sort((a, b) => b.length - a.length)
    // A longer text is found by its lines, or by its start.
    .map((text) => text.slice(0, 1000).replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(escaped.join('|') || '(?!)', 'gi');
}

/** The secrets of one plan. */
export class Secrets {
  private readonly texts = new Set<string>();
  /** The texts that are too long to occur by chance, and so are hidden in names too. */
  private readonly unique = new Set<string>();
  /** What a chart has made of secrets. Each is hidden only where it is a whole value. */
  private readonly reshaped = new Set<string>();
  private readonly reshapedWords = new Set<string>();
  private patterns?: { readonly all: RegExp; readonly inNames: RegExp };

  constructor(plan: Plan = {}) {
    for (const [name, { sensitive }] of Object.entries(plan.configuration?.root_module?.variables ?? {})) {
      if (sensitive) this.add(plan.variables?.[name]?.value, 0);
    }
    for (const { type, change } of plan.resource_changes ?? []) {
      this.addResource(type, change.before, change.before_sensitive);
      this.addResource(type, change.after, change.after_sensitive);
    }
    this.addDataSources(plan.prior_state?.values?.root_module ?? {});
  }

  add(value: Value | undefined, uniqueFrom = SHORTEST_UNIQUE): void {
    visitValues(value ?? null, (leaf) => {
      if (leaf === '' || !/^(string|number|bigint)$/.test(typeof leaf)) return;
      this.texts.add(String(leaf));
      if (String(leaf).length >= uniqueFrom) this.unique.add(String(leaf));
      this.patterns = undefined;
    });
  }

  /** A chart may print elsewhere what it has put in a Secret. */
  addObject(object: ValueMap): void {
    if (object.kind !== 'Secret') return;
    this.addEntries(object.stringData);
    this.addEntries(object.data, decoded);
  }

  /** A text that a chart has made of a secret, and the words in it that may be that secret. */
  addReshaped(text: string, words: readonly string[], isKey: boolean): void {
    if (isKey) this.add(text, 0);
    else this.reshaped.add(text);
    // Base64 has short words between its signs, which names may have too.
    const shortest = words.some(({ length }) => length >= SHORTEST_UNIQUE) ? 2 * SHORTEST_SOUGHT : SHORTEST_SOUGHT;
    for (const word of words) if (word.length >= shortest) this.reshapedWords.add(word);
  }

  /** The value, with a mask for each scalar that holds a secret, and for a secret in a key. */
  hide(value: Value): Value {
    if (Array.isArray(value)) return value.map((item) => this.hide(item));
    if (isMap(value)) {
      const entries = Object.entries(rewriteEntries(value, (item) => this.hide(item)));
      return Object.fromEntries(entries.map(([key, item]) => [this.inName(key), item]));
    }
    if (value === null || value instanceof Unknown || typeof value === 'boolean') return value;
    const text = String(value);
    return this.texts.has(text) || this.reshaped.has(text) || this.masked(text) !== text ? MASK : value;
  }

  /** What a program has said of these objects, without the secrets that it quotes. */
  inMessage(message: string, ...objects: readonly ValueMap[]): string {
    const quoted = objects.flatMap(secretsInObject).map(({ value }) => value);
    const text = withoutSecrets(this.masked(message), [...quoted, ...this.reshaped]);
    return maskText(text);
  }

  /** An object's name or a field's path. */
  inName(name: string): string {
    return this.withoutReshapedWords(name.replace(this.compiled().inNames, MASK));
  }

  private masked(text: string): string {
    const secret = this.compiled().all;
    const plain = text.replace(BASE64_RUN, (run) => (decoded(run).search(secret) < 0 ? run : MASK));
    return this.withoutReshapedWords(plain.replace(secret, MASK));
  }

  private withoutReshapedWords(text: string): string {
    return text.replace(WORD, (word) => (this.reshapedWords.has(word) ? MASK : word));
  }

  private compiled(): NonNullable<Secrets['patterns']> {
    return (this.patterns ??= {
      all: anyOf(this.texts),
      inNames: anyOf(this.unique),
    });
  }

  private addEntries(data: Value | undefined, decode = (text: string) => text): void {
    for (const [key, value] of Object.entries(isMap(data) ? data : {})) {
      const text = typeof value === 'string' ? decode(value) : '';
      if (namesSecret(key) || text.length >= SHORTEST_UNIQUE) this.add(text, Infinity);
    }
  }

  private addMarked(value: Value | undefined, marks: Value | undefined): void {
    visitValues(marks ?? null, (mark, path) => mark === true && this.add(valueAt(value, ...path)));
  }

  private addResource(type: string, attributes: ValueMap | null | undefined, marks: Value | undefined): void {
    if (!attributes || type === 'terraform_data') return;
    if (/^kubernetes_secret(_v1)?$/.test(type)) {
      this.addEntries(attributes.data);
      this.addEntries(attributes.binary_data, decoded);
      this.addMarked(attributes.metadata, valueAt(marks, 'metadata'));
    } else if (type === 'helm_release') {
      this.add(attributes.repository_password);
      this.addValues(attributes, marks);
    } else if (type === 'kubernetes_manifest') {
      // Its `object` is marked as a whole if the manifest has one secret.
      this.addMarked(attributes.manifest, valueAt(marks, 'manifest'));
    } else if (/^kubernetes_resources?$/.test(type)) {
      for (const object of [attributes.object ?? attributes.objects].flat()) if (isMap(object)) this.addObject(object);
    } else {
      this.addMarked(attributes, marks);
    }
  }

  private addValues(attributes: ValueMap, marks: Value | undefined): void {
    const layers = valuesLayers(attributes, marks);
    for (const layer of layers) {
      // What viaHelm delivers is in a sensitive document if it is a Secret, with its name and labels.
      const objects = Object.values(isMap(layer.values.objects) ? layer.values.objects : {});
      const secrets = objects.filter((object) => valueAt(object, 'kind') === 'Secret') as ValueMap[];
      for (const secret of secrets) this.addObject(secret);
      if (secrets.length > 0 && secrets.length === objects.length) continue;
      for (const { value, path } of secretsIn([layer])) {
        // A list with one secret is in a sensitive document as a whole, and its other items in a plain one too.
        const isShown = layers.some(({ values, sensitive }) => !sensitive && valueAt(values, ...path) === value);
        if (!layer.sensitive || !isShown) this.add(value);
      }
    }
  }

  private addDataSources({ resources = [], child_modules: modules = [] }: StateModule): void {
    for (const { mode, type, values, sensitive_values: marks } of resources) {
      if (mode === 'data') this.addResource(type, values, marks);
    }
    for (const module of modules) this.addDataSources(module);
  }
}

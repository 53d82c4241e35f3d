/**
 * A template may reshape a secret in any way, or get one from `lookup` or by chance, and an old revision can't be
 * rendered again. So a word of a release's objects counts as secret unless the chart or a plain value has it too.
 */
import { visitLeaves, visitValues } from '../../core/leaves';
import type { Path } from '../../core/path';
import { MASK, secretsIn } from '../../core/secrets';
import { Unknown } from '../../core/unknown';
import { type Value, valueAt, type ValueMap } from '../../core/value';
import { type Chart, loadChart } from '../../helm/chart';
import { ChartError } from '../../helm/chart/chart-error';
import { OBJECTS_RELEASE } from '../../providers/helm/objects-chart';
import { releaseKey, releaseOf, type ReleaseRecord } from '../release-record';
import { mergedValues } from './release-values';
import { HASH, type Secrets, wordsOf } from './secrets';

/** What a release's objects are made of. */
export interface ReleaseSources {
  /** Those of the `helm_release`: in the state, and in the plan. */
  readonly attributes: readonly ValueMap[];
  readonly records: readonly ReleaseRecord[];
  /** The chart's folder or archive. A record has its chart too, but without the subcharts. */
  readonly chart?: string;
  /** What the apply will send. */
  readonly rendered?: readonly ValueMap[];
}

/** What Helm itself prints, and what stands in for a value of the apply. */
const OWN_WORDS = `app.kubernetes.io/managed-by Helm meta.helm.sh/release-name namespace true false null <nil> <no value>
<known after apply>`;

/** The keys of other maps are the names of fields. */
const FREE_KEYS = /^(data|binaryData|stringData|labels|annotations|matchLabels)$/;
const isFieldName = (path: Path): boolean => !FREE_KEYS.test(String(path.at(-2)));

/** A template computes counts and revisions. */
const SMALL_NUMBER = /^\d{1,3}$/;
const SHORTEST_JOINED = 5;
const SHORTEST_PIECE = 4;

const textsOf = ({ files, subcharts }: Chart): string[] => [
  ...[...files].flatMap(([name, content]) => (name.startsWith('charts/') ? [] : [name, content.toString()])),
  ...subcharts.flatMap(textsOf),
];

class Vocabulary {
  private readonly words = new Set<string>();

  /** Charts turn `logLevel` into `LOG_LEVEL`. */
  add(text: string): void {
    for (const word of new Set(wordsOf(text))) {
      for (const part of [word, ...word.split(/(?<=[a-z\d])(?=[A-Z])/)]) this.words.add(part.toLowerCase());
    }
  }

  /** Also two words in one, as `512Mi` is, or a word after an escape such as `\n`. */
  has(written: string): boolean {
    const word = written.toLowerCase();
    const isKnown = (part: string): boolean => this.words.has(part) || SMALL_NUMBER.test(part);
    const isJoined = (at: number): boolean => isKnown(word.slice(0, at)) && isKnown(word.slice(at));
    if (isKnown(word)) return true;
    if (word.length < SHORTEST_JOINED) return /^\d/.test(word) && isJoined(word.search(/\D|$/));
    return word.length < 100 && [...word].some((_, at) => isJoined(at));
  }
}

/** Adds the plain values to the vocabulary, and gives the others. */
function sortValues({ attributes, records }: ReleaseSources, secrets: Secrets, vocabulary: Vocabulary): string[] {
  const hidden: string[] = [];
  const sort = (value: Value | undefined, isPlain: boolean): void => {
    if (typeof value === 'object' || value === undefined) return;
    if (isPlain && secrets.hide(value) !== MASK) vocabulary.add(`${value} ${Number(value).toExponential()}`);
    else hidden.push(String(value));
  };
  for (const values of attributes.map((each) => mergedValues(each))) {
    visitLeaves(values, (leaf, path, isKey) => {
      const isPlain = isKey || secrets.hide(leaf) !== MASK;
      sort(leaf, isPlain);
      // A revision that failed, or that the helm command made, has other values. Only the state says which are secret.
      if (!isKey) for (const record of records) sort(valueAt(record.content().config, ...path), isPlain);
    });
  }
  return hidden;
}

const squeezed = (text: string): string => wordsOf(text).join('').toLowerCase();

/** For a secret of common words, and one that a template has cut into short pieces. */
function resembles(text: string, secret: string): boolean {
  if (secret.length < 2 * SHORTEST_PIECE) return false;
  return text.includes(secret) || (text.length >= secret.length / 2 && secret.includes(text));
}

/** Has `secrets` hide what a chart has made of a secret, or has put in a Secret. */
export function findChartSecrets(sources: ReleaseSources, secrets: Secrets): void {
  const { attributes, records, rendered = [] } = sources;
  const objects = [...records.flatMap((record) => record.objects), ...rendered];
  // The chart behind viaHelm prints its values as they are.
  const isVerbatim = attributes.every(({ chart }) => chart === OBJECTS_RELEASE.chart);
  for (const record of isVerbatim ? [] : records) {
    const values = record.content().config ?? {};
    for (const { value } of secretsIn([{ values, sensitive: false }])) secrets.add(value);
  }
  if (!isVerbatim) findReshaped(objects, sources, secrets);
  for (const object of objects) secrets.addObject(object);
}

function findReshaped(objects: readonly ValueMap[], sources: ReleaseSources, secrets: Secrets): void {
  const vocabulary = new Vocabulary();
  const chart = sources.chart === undefined ? undefined : loadChart(sources.chart);
  const texts = [
    OWN_WORDS,
    ...sources.attributes.map((each) => releaseKey(releaseOf(each))),
    ...sources.records.flatMap((record) => record.chartTexts),
    ...(chart === undefined || chart instanceof ChartError ? [] : textsOf(chart)),
  ];
  for (const text of new Set(texts)) vocabulary.add(text);
  const hidden = [...new Set(sortValues(sources, secrets, vocabulary).map(squeezed))];
  for (const object of objects) {
    visitLeaves(object, (leaf, path, isKey) => void (isKey && isFieldName(path) && vocabulary.add(String(leaf))));
    visitValues([object.apiVersion ?? null, object.kind ?? null], (leaf) => vocabulary.add(String(leaf)));
  }
  for (const object of objects) {
    visitLeaves(object, (leaf, path, isKey) => {
      const isEntry = !isKey && object.kind === 'Secret' && path[0] !== 'metadata';
      if (isEntry || leaf === null || leaf instanceof Unknown || HASH.test(String(leaf))) return;
      const [text, letters] = [String(leaf), squeezed(String(leaf))];
      const words = wordsOf(text).filter((word) => !vocabulary.has(word));
      if (words.length === 0 && !hidden.some((secret) => resembles(letters, secret))) return;
      secrets.addReshaped(text, words, isKey);
    });
  }
}

/** The audit of a raw Release's `set`, `setList` and `setSensitive`, whose values are a grammar and not data. */
import type { Reporter, RuleInfo, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { Unknown, unknownKey } from '../../core/unknown';
import { isMap, kindOf, own, type Value, type ValueMap } from '../../core/value';
import { UNDECIDED } from '../../helm/coalesce';
import { autoTyped, parseName, splitUnescaped, unescape } from '../../helm/set-syntax';
import { parseYaml } from '../../yaml';
import { suspectByLooks } from './as-string';
import { howToWrite, listAsString } from './disguise';

export const setSyntax: RuleInfo = {
  id: 'set-syntax',
  severity: 'error',
  summary: "In a raw Release's set entries: a comma, backslash, brace or dot that Helm reads as syntax.",
};

export const setRetyped: RuleInfo = {
  id: 'set-retyped',
  severity: 'warning',
  summary: "In a raw Release's set entries: a value that reaches the chart as another type than it seems to have.",
};

export interface SetEntry {
  /** `set`, `setList` or `setSensitive`. */
  readonly prop: string;
  readonly index: number;
  readonly name: Value;
  /** A list, for `setList`. */
  readonly value: Value;
  readonly type?: Value;
}

const OR_DATA = 'or use SafeHelmRelease, whose values are data.';
/** Maps of text, whose keys often have dots. */
const TEXT_MAP = /(?:annotations|labels|nodeSelector)$/i;
/** Stands for a token while the text around it is checked. */
const HOLE = '\ufffc';
const SECRET = new Unknown([{ hcl: 'set_sensitive', sensitive: true, knownAtPlan: true }], 'any');

const withHoles = ({ parts }: Unknown): string =>
  parts.map((part) => (typeof part === 'string' ? part : HOLE)).join('');

/** Reads one entry. No message shows its value, which may be secret. */
class EntryReader {
  private failed = false;
  readonly path: Path | undefined;

  constructor(
    private readonly entry: SetEntry,
    private readonly reporter: Reporter,
  ) {
    this.path = typeof entry.name === 'string' ? this.readName(entry.name) : undefined;
  }

  /** An Unknown where an error was reported, so that no other check finds the same fault again. */
  readValue(): Value {
    const { value, type, prop, index } = this.entry;
    const hasToken = [value].flat().some((item) => item instanceof Unknown) || type instanceof Unknown;
    if (hasToken)
      this.reporter.unchecked(
        [prop, index, 'value'],
        'Helm reads commas, braces and backslashes in what a token yields as syntax.',
      );
    const text = (item: Value): string => (item instanceof Unknown ? withHoles(item) : String(item ?? ''));
    let result: Value;
    if (Array.isArray(value)) result = this.readList(value.filter((item) => item !== null).map(text));
    else if (type === 'literal') result = parseYaml(text(value), prop, 'helm').documents[0]?.value ?? null;
    else result = this.readText(text(value));
    if (prop === 'setSensitive') return SECRET;
    return this.failed || hasToken ? UNDECIDED : result;
  }

  private report(
    rule: RuleInfo,
    part: 'name' | 'value',
    message: string,
    fix: string,
    severity: Severity = rule.severity,
  ): void {
    if (this.failed && part === 'value') return;
    this.failed ||= severity === 'error' && part === 'value';
    this.reporter.report(rule, [this.entry.prop, this.entry.index, part], message, fix, { severity });
  }

  private readName(name: string): Path | undefined {
    const path = this.entry.type === 'literal' ? [name] : parseName(name);
    if (path === undefined) {
      this.report(
        setSyntax,
        'name',
        "Helm can't read this name as one path.",
        `put a backslash before each , = [ or . that is part of a key, ${OR_DATA}`,
      );
    } else if (this.entry.type === 'literal' && /[.[]/.test(name)) {
      this.report(
        setSyntax,
        'name',
        'With the type literal, the whole name becomes one top-level key.',
        `use the type string, ${OR_DATA}`,
      );
    } else {
      const at = path.findLastIndex((step, index) => TEXT_MAP.test(String(step)) && index < path.length - 1);
      const rest = at < 0 ? [] : path.slice(at + 1);
      if (rest.length < 2 || rest.some((step) => typeof step === 'number')) return path;
      const key = rest.join('.').replaceAll('"', '');
      const fix = `write the key as ${key.replaceAll('.', '\\\\.')} in TypeScript, ${OR_DATA}`;
      this.report(
        setSyntax,
        'name',
        `Helm splits the key ${key} at its dots, into nested maps.`,
        fix,
        key.includes('/') ? 'error' : 'warning',
      );
      return [...path.slice(0, at + 1), key];
    }
    return path;
  }

  private readText(text: string): Value {
    if (text.startsWith('{')) {
      const [inside = '', ...after] = splitUnescaped(text.slice(1), '}');
      if (after.length === 1 && after[0] === '' && !/^\s*(?:"[^"]*"\s*:|[\w./-]+: |\w+=~?")/.test(inside))
        return this.readBraces(inside);
      this.report(
        setSyntax,
        'value',
        'Helm reads a value that starts with { as a list.',
        `put a backslash before that brace and each comma, ${OR_DATA}`,
      );
    }
    if (/^\[.*\]$/s.test(text)) this.checkBrackets(text);
    return this.readScalar(text);
  }

  private checkBrackets(text: string): void {
    const suspicion = suspectByLooks(unescape(text), this.path ?? []);
    if (suspicion === undefined && !/^\[(?:\]|\s*["{])/.test(text)) return;
    const fix = `use SafeHelmRelease and ${howToWrite('list', this.entry.prop === 'set' && !text.includes(HOLE) ? unescape(text) : undefined)}`;
    const severity = splitUnescaped(text, ',').length > 1 ? 'error' : (suspicion?.severity ?? 'warning');
    this.report(listAsString, 'value', 'Square brackets make no list in a set entry.', fix, severity);
  }

  /** `{a,b}` is a list on purpose, but a comma inside one of its items ends that item too. */
  private readBraces(inside: string): Value {
    const items = inside === '' ? [] : splitUnescaped(inside, ',');
    const shape = (text: string): string => text.replace(/\w+/g, 'x');
    items.forEach((item, index) => {
      const [, argument] = /^-[^=]*=(.*)$/s.exec(items[index - 1] ?? '') ?? [];
      if (argument === undefined || item.trim().startsWith('-')) return;
      const isContinuation = shape(item) === shape(argument) && shape(item) !== 'x';
      const message = `Item ${index + 1} of this list seems to be the rest of the flag before it, cut off at a comma.`;
      this.report(
        setSyntax,
        'value',
        message,
        `put a backslash before that comma, ${OR_DATA}`,
        isContinuation ? 'error' : 'warning',
      );
    });
    return this.readList(items);
  }

  private readList(items: readonly string[]): Value {
    if (items.length === 0)
      this.report(setSyntax, 'value', 'An empty list reaches the chart as [""].', `put it in values, ${OR_DATA}`);
    if (items.some((item) => splitUnescaped(item, '}').length > 1)) {
      this.report(
        setSyntax,
        'value',
        'Helm ends the list at the first } in an item.',
        `put a backslash before it, ${OR_DATA}`,
      );
    }
    return items.map((item) => this.readScalar(item));
  }

  private readScalar(text: string): Value {
    if (splitUnescaped(text, ',').length > 1) {
      this.report(
        setSyntax,
        'value',
        'Helm splits this value at its comma.',
        `put a backslash before each comma, ${OR_DATA}`,
      );
    }
    const lost = [...text.matchAll(/\\(.?)/gs)]
      .map(([, next = '']) => next)
      .filter((next) => !/[\\,{}\ufffc]/.test(next));
    if (lost.length > 0) {
      // Many escape dots and the like in a value as they must in a name, and mean no backslash by it.
      const severity = lost.every((next) => /[.=[\]":/ ]/.test(next)) ? 'warning' : 'error';
      this.report(
        setSyntax,
        'value',
        'Helm drops a backslash from this value.',
        `double each backslash, ${OR_DATA}`,
        severity,
      );
    }
    const plain = unescape(text);
    return this.entry.type === 'string' ? plain : this.readTyped(plain);
  }

  private readTyped(text: string): Value {
    const value = autoTyped(text);
    const [parent = '', key = ''] = ['', ...(this.path ?? [])].slice(-2).map(String);
    const wantsText = value !== null && (TEXT_MAP.test(parent) || /(?:password|token|secret)$/i.test(key));
    if (typeof value !== 'string' && (wantsText || String(value) !== text)) {
      this.report(
        setRetyped,
        'value',
        `Helm turns this text into ${kindOf(value)}.`,
        `give the entry the type string, ${OR_DATA}`,
      );
    } else if (/^-?\d+\.\d+$/.test(text) && !/tag$|version$|cpu$/i.test(key) && !wantsText) {
      this.report(
        setRetyped,
        'value',
        'A number with a fraction reaches the chart as a string.',
        `put it in values, ${OR_DATA}`,
      );
    }
    return value;
  }
}

function withValueAt(under: Value | undefined, path: Path, value: Value): Value {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (under instanceof Unknown) return under;
  if (typeof step === 'string') {
    const map = isMap(under) ? under : {};
    return { ...map, [step]: withValueAt(own(map, step), rest, value) };
  }
  const list = Array.isArray(under) ? under : [];
  const item = withValueAt(list[step], rest, value);
  return Array.from({ length: Math.max(list.length, step + 1) }, (_, index) =>
    index === step ? item : (list[index] ?? null),
  );
}

/**
 * Reports at `[prop, index, 'name' | 'value']`, and gives the values that the entries amount to. Give the merged
 * `values` documents as `base` where there are any: an entry may set one item of a list of theirs.
 */
export function checkSetEntries(entries: readonly SetEntry[], reporter: Reporter, base: ValueMap = {}): ValueMap {
  return entries.reduce((values, entry) => {
    const reader = new EntryReader(entry, reporter);
    return withValueAt(
      values,
      reader.path ?? [unknownKey(entry.name instanceof Unknown ? entry.name : UNDECIDED)],
      reader.readValue(),
    ) as ValueMap;
  }, base);
}

import type { Reporter, RuleInfo, Severity } from '../../core/finding';
import type { Path } from '../../core/path';
import { Unknown, withStandIn } from '../../core/unknown';
import { kindOf, type Value } from '../../core/value';
import { UNDECIDED } from '../../helm/values/coalesce';
import { autoTyped, splitUnescaped, unescape } from '../../providers/helm/set-syntax';
import { parseYaml } from '../../yaml';
import { listAsString } from '../helm/rules';
import { suspectByLooks } from '../helm/suspect-strings';
import { howToWrite } from '../helm/text-as-structure';
import { setRetyped, setSyntax } from './rules';

export interface SetEntry {
  /** `set`, `setList` or `setSensitive`. */
  readonly prop: string;
  readonly index: number;
  readonly name: Value;
  /** A list, for `setList`. */
  readonly value: Value;
  readonly type?: Value;
}

export const OR_DATA = 'or use SafeHelmRelease, whose values are data.';
/** Maps of text, whose keys often have dots. */
export const TEXT_MAP = /(?:annotations|labels|nodeSelector)$/i;

/** Stands for a token while the text around it is checked. */
const HOLE = '\ufffc';
const SECRET = new Unknown([{ hcl: 'set_sensitive', sensitive: true, knownAtPlan: true }], 'any');

/** Reads the value of one entry. No message shows it, since it may be secret. */
export class SetValueReader {
  private failed = false;

  constructor(
    private readonly entry: SetEntry,
    private readonly path: Path,
    private readonly reporter: Reporter,
  ) {}

  /** An Unknown where an error was reported, so that no other check finds the same fault again. */
  read(): Value {
    const { value, type, prop, index } = this.entry;
    const hasToken = [value].flat().some((item) => item instanceof Unknown) || type instanceof Unknown;
    if (hasToken)
      this.reporter.unchecked(
        [prop, index, 'value'],
        'Helm reads commas, braces and backslashes in what a token yields as syntax.',
      );
    const text = (item: Value): string => (item instanceof Unknown ? withStandIn(item, HOLE) : String(item ?? ''));
    let result: Value;
    if (Array.isArray(value)) result = this.readList(value.filter((item) => item !== null).map(text));
    else if (type === 'literal') result = parseYaml(text(value), prop, 'helm').documents[0]?.value ?? null;
    else result = this.readText(text(value));
    if (prop === 'setSensitive') return SECRET;
    return this.failed || hasToken ? UNDECIDED : result;
  }

  private report(rule: RuleInfo, message: string, fix: string, severity: Severity = rule.severity): void {
    if (this.failed) return;
    this.failed = severity === 'error';
    this.reporter.report(rule, [this.entry.prop, this.entry.index, 'value'], message, fix, { severity });
  }

  private readText(text: string): Value {
    if (text.startsWith('{')) {
      const [inside = '', ...after] = splitUnescaped(text.slice(1), '}');
      if (after.length === 1 && after[0] === '' && !/^\s*(?:"[^"]*"\s*:|[\w./-]+: |\w+=~?")/.test(inside))
        return this.readBraces(inside);
      const fix = `put a backslash before that brace and each comma, ${OR_DATA}`;
      this.report(setSyntax, 'Helm reads a value that starts with { as a list.', fix);
    }
    if (/^\[.*\]$/s.test(text)) this.checkBrackets(text);
    return this.readScalar(text);
  }

  private checkBrackets(text: string): void {
    const suspicion = suspectByLooks(unescape(text), this.path);
    if (suspicion === undefined && !/^\[(?:\]|\s*["{])/.test(text)) return;
    const fix = `use SafeHelmRelease and ${howToWrite('list', this.entry.prop === 'set' && !text.includes(HOLE) ? unescape(text) : undefined)}`;
    const severity = splitUnescaped(text, ',').length > 1 ? 'error' : (suspicion?.severity ?? 'warning');
    this.report(listAsString, 'Square brackets make no list in a set entry.', fix, severity);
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
      const severity = isContinuation ? 'error' : 'warning';
      this.report(setSyntax, message, `put a backslash before that comma, ${OR_DATA}`, severity);
    });
    return this.readList(items);
  }

  private readList(items: readonly string[]): Value {
    if (items.length === 0)
      this.report(setSyntax, 'An empty list reaches the chart as [""].', `put it in values, ${OR_DATA}`);
    if (items.some((item) => splitUnescaped(item, '}').length > 1)) {
      this.report(setSyntax, 'Helm ends the list at the first } in an item.', `put a backslash before it, ${OR_DATA}`);
    }
    return items.map((item) => this.readScalar(item));
  }

  private readScalar(text: string): Value {
    if (splitUnescaped(text, ',').length > 1) {
      this.report(setSyntax, 'Helm splits this value at its comma.', `put a backslash before each comma, ${OR_DATA}`);
    }
    const lost = [...text.matchAll(/\\(.?)/gs)]
      .map(([, next = '']) => next)
      .filter((next) => !/[\\,{}\ufffc]/.test(next));
    if (lost.length > 0) {
      // Many escape dots and the like in a value as they must in a name, and mean no backslash by it.
      const severity = lost.every((next) => /[.=[\]":/ ]/.test(next)) ? 'warning' : 'error';
      this.report(setSyntax, 'Helm drops a backslash from this value.', `double each backslash, ${OR_DATA}`, severity);
    }
    const plain = unescape(text);
    return this.entry.type === 'string' ? plain : this.readTyped(plain);
  }

  private readTyped(text: string): Value {
    const value = autoTyped(text);
    const [parent = '', key = ''] = ['', ...this.path].slice(-2).map(String);
    const wantsText = value !== null && (TEXT_MAP.test(parent) || /(?:password|token|secret)$/i.test(key));
    if (typeof value !== 'string' && (wantsText || String(value) !== text)) {
      const message = `Helm turns this text into ${kindOf(value)}.`;
      this.report(setRetyped, message, `give the entry the type string, ${OR_DATA}`);
    } else if (/^-?\d+\.\d+$/.test(text) && !/tag$|version$|cpu$/i.test(key) && !wantsText) {
      const message = 'A number with a fraction reaches the chart as a string.';
      this.report(setRetyped, message, `put it in values, ${OR_DATA}`);
    }
    return value;
  }
}

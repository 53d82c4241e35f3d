/** What only goes wrong in raw resources, since the safe constructs escape and repair it. */
import { type Reporter, withReport } from '../../core/finding';
import { isResource, scanExpression } from '../../core/hcl-scanner';
import { type LeafVisitor, visitLeaves } from '../../core/leaves';
import { formatPath, isWithin, type Path } from '../../core/path';
import { type Expression, Unknown } from '../../core/unknown';
import { isMap, own, quote, type Value, type ValueMap } from '../../core/value';
import { meantAsDecimal, octalMode, symbolicMode } from '../../kubernetes/formats/file-mode';
import { isKind } from '../../kubernetes/identity';
import { camelCase, DEFAULT_COMPUTED_FIELDS } from '../../providers/attribute-names';
import { lacksTokenVolume } from '../../providers/kubernetes/token-volume';
import { decimalFileMode, fileMode } from '../builtin/rules';
import type { CheckedObject } from '../checked-object';
import { needsRepair, unescapedTemplate } from './rules';

/** The rules are written for an apply of a manifest. This adapts their findings to a typed resource. */
export function typedReporter(reporter: Reporter): Reporter {
  return withReport(reporter, (rule, path, message, fix, options) => {
    // The provider creates objects, as Helm does, which is laxer than an apply. Its modes are octal text.
    if ((options?.onCreate ?? rule.onCreate) === 'harmless' || rule === decimalFileMode) return;
    const version = /v(\d+)$/.exec(options?.servedIn ?? '')?.[1];
    const remedy = version ? `use the class that ends in V${version}.` : fix;
    reporter.report(rule, path, message, remedy, options);
  });
}

const ROOTS = new Set(['var', 'local', 'data', 'ephemeral', 'module', 'each', 'count', 'path', 'terraform', 'self']);
const DIRECTIVES = new Set(['if', 'for', 'else', 'endif', 'endfor']);
const LITERAL = /^["[{]|^(true|false|null|-?\d{2,})$/;

/** A reference, a call, a collection or quoted text: what a shell variable or a log format doesn't look like. */
function isMeantForTerraform({ hcl }: Expression): boolean {
  const { traversals, calls, directives } = scanExpression(hcl);
  const refers = traversals.some(
    (each) => isResource(each) || (each.steps.length > 1 && ROOTS.has(each.steps[0] ?? '')),
  );
  return (refers || calls.length > 0 || LITERAL.test(hcl)) && directives.every((word) => DIRECTIVES.has(word));
}

export function checkTemplates(value: Value, path: Path, reporter: Reporter): void {
  const visit: LeafVisitor = (leaf, at) => {
    if (!(leaf instanceof Unknown)) return;
    // In the content of a dynamic block, the block's own name is a variable.
    if (leaf.expressions.every(isMeantForTerraform) || (at.includes('dynamic') && at.includes('content'))) return;
    const message = 'Terraform reads the ${…} or %{…} in this text as a template, and fails on it or evaluates it.';
    const fix = 'use the safe construct, where text is literal, or write $${ and %%{.';
    reporter.report(unescapedTemplate, at, message, fix);
  };
  visitLeaves(value, visit, [...path]);
}

type Repair = (path: Path, written: Value, stored: Value | undefined) => void;

function findRepairs(written: Value, stored: Value | undefined, path: Path, repair: Repair): void {
  if (written === null || stored === undefined) {
    repair(path, written, undefined);
  } else if (Array.isArray(written) && Array.isArray(stored)) {
    written.forEach((item, index) => findRepairs(item, stored[index], [...path, index], repair));
  } else if (isMap(written) && isMap(stored)) {
    for (const [key, item] of Object.entries(written)) findRepairs(item, own(stored, key), [...path, key], repair);
  } else if (typeof written !== 'object' && String(written) !== String(stored)) {
    repair(path, written, stored);
  }
}

/** Reports what a SafeManifest would have repaired. Under a computed field the provider lets all but a null pass. */
function checkRepairs({ object, normalised, context }: CheckedObject, computedFields: readonly string[]): void {
  const { status, ...stored } = normalised;
  findRepairs(object, stored, [], (path, written, repaired) => {
    const isHarmless =
      computedFields.some((computed) => isWithin(formatPath(path), computed)) ||
      (path.length > 1 && path.at(-1) === 'status');
    if (written !== null && isHarmless) return;
    const spelled = context.confidential ? 'in another spelling' : `as ${quote(repaired)}`;
    let message = `The server ${repaired === undefined ? 'leaves this out' : `stores this ${spelled}`}, and the provider fails on the difference.`;
    if (formatPath(path) === 'status') message = 'The provider refuses a manifest that has a status.';
    else if (written === null) message = 'The provider plans a null again for ever, or sends {} in its place.';
    const byHand = repaired === undefined ? 'remove it' : 'write it that way';
    context.reporter.report(needsRepair, path, message, `use SafeManifest, which repairs it, or ${byHand}.`);
  });
}

function checkTypedMode(mode: string | number, path: Path, reporter: Reporter): void {
  const text = String(mode);
  const [bits, meant] = [parseInt(text, 8), meantAsDecimal(text)];
  if (!/^0[0-7]*$/.test(text) || bits > 0o777) {
    const message = `The provider takes octal text from '00' to '0777', not ${quote(mode)}.`;
    const octal = meant ?? (/^[0-7]{3}$/.test(text) ? bits : 0o644);
    reporter.report(fileMode, path, message, `write '${octalMode(octal)}'.`);
  } else if (meant !== undefined) {
    const message = `'${text}' is octal, so ${symbolicMode(bits)}. kubectl shows modes in decimal, where ${Number(text)} is ${octalMode(meant)}.`;
    reporter.report(decimalFileMode, path, message, `write '${octalMode(meant)}'.`, { severity: 'error' });
  } else if (text !== `0${bits.toString(8)}`) {
    const message = 'The provider reads this mode back in another spelling, so every plan shows a change.';
    reporter.report(fileMode, path, message, `write '0${bits.toString(8)}'.`);
  }
}

function checkTypedModes(spec: Value, reporter: Reporter): void {
  const visit: LeafVisitor = (leaf, path, isKey) => {
    const isMode = !isKey && (path.at(-1) === 'default_mode' || (path.at(-1) === 'mode' && path.at(-3) === 'items'));
    if (!isMode || !path.includes('volume') || (typeof leaf !== 'string' && typeof leaf !== 'number')) return;
    const props = path.map((step) => (typeof step === 'string' ? camelCase(step) : step));
    checkTypedMode(leaf, props, reporter);
  };
  visitLeaves(spec, visit, ['spec']);
}

export function checkRawResource(attributes: ValueMap, object: CheckedObject | undefined, reporter: Reporter): void {
  const { spec = null, computed_fields: computed } = attributes;
  if (object?.delivery !== 'manifest') return checkTypedModes(spec, reporter);
  if (isKind(object.identity, '', 'Pod') && lacksTokenVolume(object.normalised)) {
    const message = "Most clusters add a volume for the service account's token, and the provider then fails.";
    reporter.report(needsRepair, ['spec', 'volumes'], message, 'use SafeManifest.', { severity: 'warning' });
  }
  checkRepairs(object, Array.isArray(computed) ? computed.map(String) : DEFAULT_COMPUTED_FIELDS);
}

import type { RuleInfo } from '../../core/finding';

export const unrepresentableValue: RuleInfo = {
  id: 'unrepresentable-value',
  severity: 'error',
  summary: 'Something that JSON has no form for, such as NaN, a Map, a function or a cycle.',
  mandatory: true,
};

export const undefinedItem: RuleInfo = {
  id: 'undefined-item',
  severity: 'error',
  summary: '`undefined` in a list. Acknowledged, the item is left out and those after it move up.',
};

export const misusedToken: RuleInfo = {
  id: 'misused-token',
  severity: 'error',
  summary: 'A token that was spread, appended to, passed through JSON.stringify, or that fails to resolve.',
  mandatory: true,
};

export const valueTooLarge: RuleInfo = {
  id: 'value-too-large',
  severity: 'error',
  summary: 'An object or set of values that is nested deeper, or holds more, than the stated limits.',
  mandatory: true,
};

export const notAnObject: RuleInfo = {
  id: 'not-an-object',
  severity: 'error',
  summary: 'A manifest, a document or a set of values that is not a map.',
};

export const duplicateAddress: RuleInfo = {
  id: 'duplicate-address',
  severity: 'error',
  summary: 'Two constructs whose ids collapse to one Terraform address, which cdktf would merge.',
  mandatory: true,
};

export const unusedAcknowledgement: RuleInfo = {
  id: 'unused-acknowledgement',
  severity: 'warning',
  summary: 'An acknowledgement that matches no finding.',
  mandatory: true,
};

export const ruleFailed: RuleInfo = {
  id: 'rule-failed',
  severity: 'error',
  summary: 'A rule given to `Checks.addRule` threw an exception.',
};

export const checkFailed: RuleInfo = {
  id: 'check-failed',
  severity: 'error',
  summary: 'From `inspect`, in place of an exception that synth would throw.',
  mandatory: true,
};

export const noCrdFound: RuleInfo = {
  id: 'no-crd-found',
  severity: 'warning',
  summary: 'Sources given to `Checks.addCrds` that hold no CRD.',
};

export const invalidVolume: RuleInfo = {
  id: 'invalid-volume',
  severity: 'error',
  summary: "A ConfigMapVolume's or SecretVolume's mode, path or directory that can't be used, or a file that it lacks.",
  mandatory: true,
  judges: 'value',
};

export const helmSetGrammar: RuleInfo = {
  id: 'helm-set-grammar',
  severity: 'error',
  summary: "`set` or its kin on a SafeHelmRelease, through a setter or an override, where Helm's grammar applies.",
};

export const invalidProp: RuleInfo = {
  id: 'invalid-prop',
  severity: 'error',
  summary: 'A prop that is missing, misspelt or of the wrong type, or an override of an attribute that does not exist.',
  judges: 'value',
};

export const reversedDependency: RuleInfo = {
  id: 'reversed-dependency',
  severity: 'error',
  summary:
    'A Namespace that waits for something inside it, so that a first apply fails. For the `createNamespace` of a release it is a warning.',
};

export const blockedRoute: RuleInfo = {
  id: 'blocked-route',
  severity: 'warning',
  summary: 'A workload that is exposed, while its `allowFrom` lets in only other workloads.',
};

export const fileLeftOut: RuleInfo = {
  id: 'file-left-out',
  severity: 'warning',
  summary:
    "A hidden file, an editor's backup or a link out of a volume's `directory`. An error where a SecretVolume may need it.",
};

export const handEscaped: RuleInfo = {
  id: 'hand-escaped',
  severity: 'warning',
  summary: "Terraform's escape `$${` or `%%{` in code that a safe construct takes literally.",
  judges: 'value',
};

export const unescapedArgument: RuleInfo = {
  id: 'unescaped-argument',
  severity: 'error',
  summary: 'A quote, a backslash or `%{` in text that is given to `Fn.*`, which Terraform would take for syntax.',
};

import type { RuleInfo } from '../../../core/finding';

export const helmMissing: RuleInfo = {
  id: 'helm-missing',
  severity: 'warning',
  summary: 'There is no `helm` to render the charts with, so the objects that they install are not checked.',
};

export const templateFailed: RuleInfo = {
  id: 'template-failed',
  severity: 'error',
  summary: "A chart's template that fails with these values, or prints what is not YAML.",
};

export const renderCutOff: RuleInfo = {
  id: 'render-cut-off',
  severity: 'error',
  summary: 'A chart that takes more than a minute to render, or prints more than 32 MiB.',
};

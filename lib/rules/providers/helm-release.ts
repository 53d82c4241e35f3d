/** What `helm_release` can't carry to a chart unchanged. */
import { withReport } from '../../core/finding';
import { camelCase } from '../../providers/attribute-names';
import { SET_ATTRIBUTES } from '../../providers/helm/release-values';
import type { CheckedRelease } from '../helm';
import { helmSetGrammar } from '../props/rules';
import { literalsIn, reportLiteralSecrets } from '../secrets';
import { checkEphemeral } from '../secrets/ephemeral';
import { checkTransportLimits, HELM_TRANSPORT } from './transport-limits';

export function checkReleaseValues({ layers, props, reporter }: CheckedRelease): void {
  for (const { values, locate } of layers) {
    const inLayer = withReport(reporter, (rule, path, message, fix) =>
      reporter.report(rule, path, message, fix, { source: locate?.(path) }),
    );
    checkTransportLimits(values, HELM_TRANSPORT, inLayer);
    checkEphemeral(values, inLayer);
  }
  checkEphemeral(props, reporter);
  const literals = layers.flatMap(({ values, sensitive, locate }) =>
    sensitive ? literalsIn(values, []).map((path) => ({ path, locate })) : [],
  );
  const [first] = literals;
  const paths = literals.map(({ path }) => path);
  reportLiteralSecrets(paths, reporter, first?.locate?.(first.path));
  for (const prop of SET_ATTRIBUTES.map(camelCase).filter((name) => props[name] !== undefined)) {
    const message = "Helm's set grammar splits text at commas, drops backslashes and guesses types.";
    reporter.report(helmSetGrammar, [prop], message, 'give it in values or sensitiveValues.');
  }
}

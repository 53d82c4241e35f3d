/** Where a remote chart comes from: `chart`, `repository` and `version`. */
import { scanExpression } from '../../core/hcl-scanner';
import { Unknown } from '../../core/unknown';
import { isExactVersion } from '../../helm/chart/version';
import type { Field } from '../../schema/field';
import { conflictingFields } from '../builtin/rules';
import { chartSource, chartUnknownAtPlan, chartVersion } from './rules';

const WARNING = { severity: 'warning' } as const;
const isUrl = (text: string): boolean => /^[a-z][-+.a-z\d]*:\/\//i.test(text);
const isOci = (text: string): boolean => text.startsWith('oci://');
const isPath = (text: string): boolean => /^(?:[./~\\]|[a-z]:[/\\])/i.test(text);

/** What `chart` says beyond its location. An archive's URL fixes the content, but names nothing for sure. */
export function readReference(chart: string): { name?: string; tag?: string; isPinned: boolean } {
  if (isUrl(chart) && !isOci(chart)) return { isPinned: true };
  const [tagged = '', digest] = chart
    .trim()
    .slice(chart.trim().lastIndexOf('/') + 1)
    .split('@');
  const [name, tag] = tagged.split(':');
  // A tag can't hold the + of a version, so Helm writes _ for it.
  return { name, tag: tag?.replaceAll('_', '+'), isPinned: (tag ?? digest) !== undefined };
}

function checkKnownAtPlan(field: Field): void {
  if (!(field.value instanceof Unknown)) return;
  const unknownAtPlan = field.value.expressions.filter(({ knownAtPlan }) => !knownAtPlan);
  if (unknownAtPlan.length === 0) return;
  field.report(
    chartUnknownAtPlan,
    `The provider fetches the chart when it plans, so the plan fails as long as ${field.name} is not known by then.`,
    'use a literal or a variable, or create what it comes from in an earlier stack.',
    // A module's output is often a constant.
    unknownAtPlan.every(({ hcl }) => scanExpression(hcl).traversals.some(({ steps }) => steps[0] === 'module'))
      ? WARNING
      : {},
  );
}

function checkOciRepository(repository: Field, url: string, chart: string): void {
  const [last, before = '', ...rest] = url.slice('oci://'.length).split('/').filter(Boolean).reverse();
  // A project's only chart is often at HOST/NAME/NAME.
  if (last !== readReference(chart).name || rest.length === 0) return;
  const message = `The provider adds the chart's name to the repository, and would look for …/${last}/${last}.`;
  repository.report(
    chartSource,
    message,
    `remove /${last} from the repository.`,
    /charts$/.test(before) ? {} : WARNING,
  );
}

function checkHttpRepository(props: Field, url: string, chart: string): void {
  const repository = props.get('repository');
  if (/\/index\.yaml$|\.tgz$/.test(url)) {
    const fix = 'give the URL of the folder that holds index.yaml, or give the URL of an archive as chart.';
    repository.report(chartSource, 'Helm adds /index.yaml to the repository, and this names a file already.', fix);
  } else if (/^https?:\/\/(?:[^/]*\.)?[a-z]{1,2}cr\.(?:io|aws)(?:\/|$)/.test(url)) {
    repository.report(
      chartSource,
      'This host is a container registry, which has no index.yaml.',
      'start the repository with oci://.',
    );
  } else if (chart.includes('/')) {
    const fix = `write '${readReference(chart).name}': the prefix is only for repositories added with helm repo add.`;
    props.get('chart').report(chartSource, 'With a repository URL, chart is a name in its index, with no prefix.', fix);
  }
}

function checkRepository(props: Field, url: string, chart: string): void {
  const repository = props.get('repository');
  if (isUrl(chart) || isPath(chart)) {
    const what = isUrl(chart) ? 'a whole URL' : 'a path';
    props
      .get('chart')
      .report(
        chartSource,
        `This is ${what}, and a repository is given too.`,
        "leave repository out, or give only the chart's name here.",
      );
  } else if (isOci(url)) {
    checkOciRepository(repository, url, chart);
  } else if (isPath(url) || url.startsWith('file://')) {
    const message =
      'A repository is a URL. Helm would look for a relative path from the folder of the synthesized stack.';
    repository.report(
      chartSource,
      message,
      'leave repository out, and give the path of the chart as chart.',
      url.startsWith('..') ? WARNING : {},
    );
  } else if (isUrl(url)) {
    checkHttpRepository(props, url, chart);
  } else if (url.includes('/') || url.includes(':')) {
    repository.report(chartSource, 'This is not a URL.', 'start it with https:// or oci://.');
  } else {
    warnOfAlias(repository);
  }
}

function warnOfAlias(field: Field): void {
  const message = 'This works only on a machine where `helm repo add` has given a repository this name.';
  field.report(
    chartSource,
    message,
    "give the repository's URL as repository, and the chart's name as chart.",
    WARNING,
  );
}

/** Returns whether there is a chart to fetch at all. */
function checkLoneChart(field: Field, chart: string): boolean {
  if (isUrl(chart)) return true;
  const isAliased = !isPath(chart) && !chart.endsWith('.tgz') && /^[^/]+\/[^/]+$/.test(chart);
  if (isAliased) warnOfAlias(field);
  else {
    const fix = 'give the path of a chart from the working directory, a repository beside its name, or an oci:// URL.';
    field.report(chartSource, `There is no chart at ${field.shown}, and no repository is given.`, fix);
  }
  return isAliased;
}

function checkVersion(props: Field, versionAtHand: string | undefined): void {
  const [version, chart] = [props.get('version'), props.get('chart')];
  const { tag, isPinned } = chart.text === undefined ? { isPinned: true } : readReference(chart.text);
  const fix = `give one exact version, such as '${versionAtHand ?? '1.2.3'}'.`;
  if (version.isAbsent) {
    if (isPinned && props.get('upgradeInstall').boolean === true) {
      const message =
        'With upgradeInstall and no version, each apply fails once the chart has another version than at first.';
      return version.report(chartVersion, message, fix);
    }
    if (isPinned || props.get('repository').isUnknown) return;
    version.report(
      chartVersion,
      'With no version, any later edit of the values also upgrades to the newest chart.',
      fix,
    );
  } else if (version.text === undefined) {
    return;
  } else if (!isExactVersion(version.text) && version.text !== versionAtHand) {
    version.report(
      chartVersion,
      `${version.shown} is not an exact version, and the provider refuses to plan any other.`,
      fix,
    );
  } else if (tag !== undefined && tag !== version.text) {
    version.report(
      conflictingFields,
      `The chart's URL has the tag ${tag} already.`,
      'give the version in one place only.',
    );
  }
}

/** For a chart that is not on disk. `versionAtHand` is that of its copy. */
export function checkRemoteSource(props: Field, versionAtHand: string | undefined): void {
  const [chart, repository] = [props.get('chart'), props.get('repository')];
  [chart, repository, props.get('version')].forEach(checkKnownAtPlan);
  if (chart.isEmpty) return;
  if (repository.text) checkRepository(props, repository.text, chart.text ?? '');
  else if (chart.text !== undefined && repository.isEmpty && !checkLoneChart(chart, chart.text)) return;
  checkVersion(props, versionAtHand);
}

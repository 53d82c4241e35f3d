/** A password that a template draws at random is drawn again at each upgrade, unless `lookup` finds the old one. */
import type { Path } from '../../../core/path';
import { namesSecret } from '../../../core/secret-names';
import { valueAt, type ValueMap } from '../../../core/value';
import { Influence } from '../../../helm/influences/influence';
import { counterpartIn, influencesOn } from '../../../helm/render/certainty';
import { findCure, PROBE, settingsWhere } from '../../../helm/render/culprit';
import { objectsOfKind } from '../../../helm/render/documents';
import { entriesOfSecret } from '../../../helm/render/live-objects';
import type { Renderer } from '../../../helm/render/renderer';
import { nodesOf } from '../../../helm/render/trace';
import { isKind } from '../../../kubernetes/identity';
import { dotted } from '../supplied-values';
import { isDeletedByUpgrade } from './deleted-data';
import type { RenderFindings } from './findings';
import type { TemplatedObject } from './install-order';
import { regeneratedSecret } from './rules';

const MOST_NAMED = 3;
/** A salted hash and a time differ at each render, and mean the same. */
const EQUIVALENT = /\$2[aby]\$[\w$./]+|\d{4}-\d\d-\d\d[T ][\d:.]+/g;
/** The path of a claim that outlasts its pod. */
const CLAIM = /\.claimName$|(?<!\.ephemeral)\.volumeClaimTemplate$|\.volumeClaimTemplates\.\d+$/;
const PEM = /-----BEGIN [^]*?-----END .*/g;

/** The keys whose text an upgrade changes. A chart that signs its own certificate renews all who trust it too. */
function changedKeys(before: ValueMap, after: ValueMap): string[] {
  const [old, next] = [entriesOfSecret(before), entriesOfSecret(after)];
  const hasCertificate = Object.values(old).some((text) => text.includes('-----BEGIN CERTIFICATE'));
  const lasting = (text = ''): string => (hasCertificate ? text.replace(PEM, '') : text).replace(EQUIVALENT, '');
  return Object.keys(old).filter((key) => key in next && lasting(old[key]) !== lasting(next[key]));
}

/** The empty values that the template may take an entry from, the likeliest first. */
function candidatesFor(renderer: Renderer, file: string, key: string): Path[] {
  const tested = renderer.influences().get(file)?.emptyValues ?? [];
  const named = settingsWhere(renderer, (name, value) => !value && namesSecret(name));
  const wordsIn = (text: string): string[] =>
    text.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const likeness = (path: Path): number => {
    const [wanted, own] = [wordsIn(key), wordsIn(String(path.at(-1)))];
    const shared = wordsIn(path.join('.')).filter((word) => wanted.includes(word)).length;
    return 2 * shared + Number(tested.includes(path)) - own.filter((word) => !wanted.includes(word)).length / 2;
  };
  const all = new Map([...named, ...tested].map((path) => [JSON.stringify(path), path]));
  return [...all.values()]
    .filter(
      (path) =>
        path.every((step) => typeof step === 'string') &&
        !/^existing|^(?:full)?nameOverride$/.test(String(path.at(-1))) &&
        valueAt(renderer.resolved.values, ...path) !== false,
    )
    .sort((a, b) => likeness(b) - likeness(a));
}

/** The value that the chart puts in an entry of the Secret, as a render with it shows. */
function valueBehind(renderer: Renderer, { file, found }: TemplatedObject, key: string): Path | undefined {
  return findCure(renderer, candidatesFor(renderer, file, key), PROBE, (render) =>
    objectsOfKind(render, file, found.object.kind).some((each) => entriesOfSecret(each)[key]?.includes(PROBE)),
  );
}

function fixFor(renderer: Renderer, secret: TemplatedObject, keys: readonly string[]): string {
  const paths = keys.slice(0, MOST_NAMED).flatMap((key) => {
    const path = valueBehind(renderer, secret, key);
    return path ? `sensitiveValues${dotted(path)}` : [];
  });
  const current = 'If the release is installed, give what the Secret holds now.';
  if (paths.length > 0) return `set ${[...new Set(paths)].join(' and ')}. ${current}`;
  const existing = renderer
    .influences()
    .get(secret.file)
    ?.emptyValues.find((path) => /existing|secretName/i.test(path.join()));
  return existing
    ? `create a Secret of your own, and name it in values${dotted(existing)}. ${current}`
    : 'have the template keep the old text with lookup, or take it from a value.';
}

const storesData = ({ checked: { identity, object } }: TemplatedObject): boolean =>
  isKind(identity, '', 'PersistentVolumeClaim') ||
  (identity.kind !== 'CustomResourceDefinition' && nodesOf(object).some(({ path }) => CLAIM.test(path.join('.'))));

export function checkRegeneratedSecrets(
  renderer: Renderer,
  all: readonly TemplatedObject[],
  findings: RenderFindings,
): void {
  const secrets = all.filter(
    ({ checked, hook }) =>
      isKind(checked.identity, '', 'Secret') &&
      (hook?.runsOn('upgrade') ?? true) &&
      !hook?.policies.includes('hook-succeeded'),
  );
  // The render of an upgrade answers only the lookups in the templates.
  if (secrets.length === 0 || renderer.upgrade() === undefined || renderer.hasInValues(/\blookup\b/)) return;
  for (const secret of secrets) {
    const { file, found, label } = secret;
    const influences = influencesOn(renderer, file, found.object, 'influences');
    if (!(influences & Influence.random) || (influences & Influence.token && renderer.whyPartial !== undefined))
      continue;
    const next = counterpartIn(renderer.upgrade(), found.object);
    const keys = next ? changedKeys(found.object, next.object) : [];
    if (keys.length === 0 && !isDeletedByUpgrade(renderer, secret)) continue;
    const stored = all.find(storesData);
    const loss = stored ? ` The data of ${stored.label} may then be locked with a password that is gone.` : '';
    const [what, fix] = next
      ? [`draws ${keys.join(', ')} of ${label} at random, and again at each upgrade`, fixFor(renderer, secret, keys)]
      : [
          `draws ${label} at random on an install, and deletes it at the first upgrade`,
          'give it the annotation helm.sh/resource-policy: keep, or use a Secret of your own.',
        ];
    findings.ofChart(
      regeneratedSecret,
      `The chart ${what}. No plan shows that.${loss}`,
      fix,
      stored ? 'error' : 'warning',
    );
  }
}

import { visitValues } from '../../core/leaves';
import { once, oncePerObject } from '../../core/once';
import type { Path } from '../../core/path';
import { secretsIn } from '../../core/secrets';
import type { Target } from '../../core/target';
import { Unknown } from '../../core/unknown';
import { fingerprint, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Chart } from '../chart';
import { subchartsOf } from '../chart/subcharts';
import { influencesOf, type TemplateInfluences } from '../influences';
import { mayBe } from '../influences/documents';
import { Influence } from '../influences/influence';
import type { ReleaseSpec, ValuesLayer } from '../release';
import { apiVersionsAskedBy, apiVersionsOf, helmVersionOf, kubeVersionFor } from './capabilities';
import { type ChartDocument, type ChartObject, crdsFolderOf, crdsIn, renderedDocuments } from './documents';
import { withoutSecretDigits, withSecretsAsTokens, withTokens } from './given-values';
import { helmVersion, type Render } from './helm-template';
import { liveObjects } from './live-objects';
import { nullsAsInHelm3 } from './null-values';
import { mentions } from '../templates';
import { readOnce, type RenderRequest, startRender } from './render-once';
import { Placeholders } from './placeholders';
import { ChartValueInfo } from '../usage/chart-value-info';
import { mergeLayers } from '../values/merge';
import { type ResolvedValues, resolveValues } from '../values/resolve';
import { integerEntries, PRINTS_WITH_EXPONENT } from '../values/integers';
import { valuesDocument } from '../values/values-document';
import type { Crd } from '../../schema/crd';
import { isBuiltinGroup } from '../../kubernetes/kind';

/** A release, and what is known of its cluster. */
export interface ReleaseInCluster extends ReleaseSpec {
  readonly target: Target;
  /** CRDs that something else has installed. */
  readonly crds?: readonly Crd[];
}

/** How many renders one release may spend on leading findings back to values. */
const MOST_TRIALS = 32;

/** What may make two renders of the same values differ. */
const VARIES = /\b(?:lookup|IsInstall|IsUpgrade|Revision|rand[A-Z]\w+|uuidv4|shuffle|gen[CPS]\w+|now)\b/;

/** A stack's check renders a release for its CRDs and again for its objects, with the same layers. */
const resolvedOf = oncePerObject((layers: readonly ValuesLayer[]) =>
  oncePerObject((chart: Chart) =>
    resolveValues(
      chart,
      layers.map(({ values }) => values),
    ),
  ),
);

/** Renders one release, with its own values or with others to compare. */
export class Renderer {
  readonly placeholders: Placeholders;
  /** Where this renders an upgrade: the install before it. */
  readonly install?: Renderer;
  private readonly layers: readonly ValueMap[];
  /** The user's values, with a token in place of each secret. */
  readonly written: ValueMap;
  /** What Helm is given: those, less the tokens that no word can stand for. */
  readonly values: ValueMap;
  private readonly trials = new Set<string>();
  private isCutOff = false;
  /** The APIs that the cluster is taken to have, since the chart fails without them. */
  assumed: readonly string[];

  constructor(
    readonly chart: Chart,
    readonly release: ReleaseInCluster,
    /** Declared secrets are always kept from Helm. The checks need those that only look like one. */
    { hidesLikelySecrets = false, install }: { hidesLikelySecrets?: boolean; install?: Renderer } = {},
  ) {
    this.install = install;
    this.placeholders = install?.placeholders ?? new Placeholders();
    this.assumed = install?.assumed ?? [];
    this.layers =
      install?.layers ??
      release.layers.map((layer) =>
        layer.sensitive || hidesLikelySecrets ? withSecretsAsTokens(layer) : layer.values,
      );
    this.written = install?.written ?? mergeLayers(this.layers);
    this.values = install?.used() ?? withTokens(this.written, (token, path) => this.isText(token, path));
  }

  get resolved(): ResolvedValues {
    return resolvedOf(this.release.layers)(this.chart);
  }

  /** The render with the release's own values. */
  readonly first = once((): Render => {
    const render = this.render(this.values);
    if (render.outcome !== 'failed') return render;
    // A chart may insist on an API that only the real cluster has.
    this.assumed = apiVersionsAskedBy(this.chart).filter((name) => !isBuiltinGroup(name.split('/')[0] ?? ''));
    return this.render(this.values);
  });

  /** Whether Helm gets text that looks secret. A declared secret is a token by now. */
  private readonly hasSecret = once(() =>
    secretsIn(this.layers.map((values) => ({ values, sensitive: false }))).some(
      ({ value }) => !(value instanceof Unknown && value.whole),
    ),
  );

  /** What Helm installs from crds/. */
  readonly crdsFolder = once(() => (this.release.props.skipCrds === true ? [] : crdsFolderOf(this.resolved)));

  /** The values with the chart's default in place of every token. */
  readonly withoutTokens = once(() => withTokens(this.values, () => false));

  /** The values of the render that is checked: a template may fail on a placeholder, and not on a real value. */
  readonly used = once((): ValueMap => {
    const mayHelp = this.first().outcome === 'failed' && this.withoutTokens() !== this.values;
    return mayHelp && this.render(this.withoutTokens()).outcome === 'rendered' ? this.withoutTokens() : this.values;
  });

  /** What the templates print. Undefined where they did not run to their end. */
  readonly documents = once((): ChartDocument[] | undefined => {
    const render = this.used() === this.values ? this.first() : this.render(this.used());
    return render.outcome === 'rendered' ? renderedDocuments(render) : undefined;
  });

  /** The objects in those documents, with their placeholders. */
  readonly objects = once((): (ChartObject & { readonly file: string })[] =>
    (this.documents() ?? []).flatMap(({ file, objects }) => (objects() ?? []).map((found) => ({ ...found, file }))),
  );

  /** Whether anything but the literal values may decide what the templates print. */
  readonly mayVary = once((): boolean => this.hasTokens || this.hasInTemplates(VARIES));

  /** Whether a template of the chart, or one among the values, has this in it. */
  hasInTemplates(pattern: RegExp): boolean {
    return mentions(this.chart, pattern) || this.hasInValues(pattern);
  }

  hasInValues(pattern: RegExp): boolean {
    let isFound = false;
    visitValues(
      this.resolved.values,
      (leaf) => (isFound ||= typeof leaf === 'string' && leaf.includes('{{') && pattern.test(leaf)),
    );
    return isFound;
  }

  private readonly resolvedWithTokens = once(() => resolveValues(this.chart, this.layers));

  readonly hasUndecidedSubchart = (): boolean =>
    this.resolvedWithTokens().charts.some(({ undecided }) => undecided.size > 0);

  /** What tokens, `lookup` and the like may change in each template. */
  readonly influences = once((): ReadonlyMap<string, TemplateInfluences> => {
    if (this.install) return this.install.influences();
    const { name = null, namespace = null } = this.release.props;
    const used = this.used();
    const inputs = fingerprint(['influences', name, namespace, [...this.layers], used]);
    const read = (): [string, TemplateInfluences][] => [
      ...influencesOf(this.chart, { name, namespace, resolved: this.resolvedWithTokens(), used }),
    ];
    return new Map(readOnce(this.chart, inputs, this.hasSecret(), read));
  });

  /** The next apply, on a cluster that has the install's objects. Undefined where the chart can't tell the two apart. */
  readonly upgrade = once((): Renderer | undefined => {
    if (this.install || this.documents() === undefined || !this.hasInTemplates(VARIES)) return undefined;
    const differs = ({ met, documents }: TemplateInfluences): boolean =>
      (met & Influence.upgrade) !== 0 ||
      documents.some(
        (each) =>
          each.identityInfluences & Influence.cluster || (each.influences & Influence.random && mayBe(each, 'Secret')),
      );
    return [...this.influences().values()].some(differs)
      ? new Renderer(this.chart, this.release, { install: this })
      : undefined;
  });

  get hasTokens(): boolean {
    const { name = null, namespace = null } = this.release.props;
    return unknownsIn([this.written, name, namespace]).length > 0;
  }

  /** Why the real install may take other branches or get other objects than this render. */
  get whyPartial(): string | undefined {
    const { postrender, reuseValues } = this.release.props;
    if (postrender) return 'postrender may change what the chart renders';
    if (reuseValues) return 'reuseValues adds values that synth does not know';
    return this.used() === this.written ? undefined : 'the chart was rendered with its defaults in place of tokens';
  }

  /** The chart's defaults at a path of the values, a parent's before a subchart's. */
  defaultsAt(path: Path): readonly Value[] {
    return ChartValueInfo.top(this.chart).at(path).defaults;
  }

  /** One of the few renders that a release may spend on a comparison. To repeat one costs nothing. */
  trial(values: ValueMap): Render {
    const key = fingerprint(values);
    if (!this.isCutOff && this.trials.size < MOST_TRIALS) this.trials.add(key);
    return this.trials.has(key) ? this.render(values) : { outcome: 'skipped', reason: 'it was rendered too often' };
  }

  render(values: ValueMap, attempt = 0): Render {
    const request = this.requestFor(values, attempt);
    const render = 'outcome' in request ? request : startRender(this.chart, request, this.hasSecret())();
    this.isCutOff ||= render.outcome === 'cut-off';
    return render;
  }

  /** Has Helm begin `first` while synth goes on. */
  start(): this {
    const request = this.requestFor(this.values, 0);
    if (!('outcome' in request)) startRender(this.chart, request, this.hasSecret(), true);
    return this;
  }

  private requestFor(values: ValueMap, attempt: number): RenderRequest | Render {
    const { chart, placeholders } = this;
    const { props, target } = this.release;
    const kubeVersion = kubeVersionFor(chart, target);
    const missing = subchartsOf(chart).filter((sub) => sub.chart === undefined);
    if (kubeVersion === undefined) return { outcome: 'skipped', reason: 'its kubeVersion leaves out the target' };
    if (missing.length > 0) {
      return { outcome: 'skipped', reason: `its charts/ folder lacks ${missing.map(({ key }) => key).join(', ')}` };
    }
    const [name = '', namespace = ''] = [props.name, props.namespace].map((text) =>
      placeholders.textFor(text instanceof Unknown ? text : String(text ?? '')),
    );
    if (!/^[\w.-]+ [\w.-]*$/.test(`${name} ${namespace}`))
      return { outcome: 'skipped', reason: 'its name is not valid' };
    const literal = placeholders.insert(values) as ValueMap;
    const integers = (integerEntries(withoutSecretDigits(literal), PRINTS_WITH_EXPONENT) ?? []) as ValueMap[];
    const apiVersions = [...new Set([...this.apiVersions(), ...this.assumed])];
    const installed = this.install?.objects().map(({ object }) => object);
    return {
      name,
      namespace,
      kubeVersion,
      apiVersions,
      values: String(valuesDocument(literal)),
      set: integers.map((entry) => `${String(entry.name)}=${String(valueAt(entry, 'value'))}`),
      isUpgrade: installed !== undefined,
      attempt,
      view: {
        helmVersion: helmVersionOf(target),
        apiCount: apiVersions.length,
        kubeVersion: /[-+]/.test(kubeVersion) ? kubeVersion : undefined,
        live: installed && liveObjects(chart, installed, name, namespace || 'default'),
        prelude: helmVersion().startsWith('4.') ? nullsAsInHelm3(chart, literal) : undefined,
      },
    };
  }

  /** Helm installs crds/ before it asks the cluster. */
  private readonly apiVersions = once(() => {
    const own = crdsIn([...this.crdsFolder(), ...(this.install?.documents() ?? [])]);
    return apiVersionsOf(this.release.target, [...own, ...(this.release.crds ?? [])]);
  });

  /** A token for a switch, a list or a map picks the branches of templates. */
  private isText({ whole, type }: Unknown, path: Path): boolean {
    if (whole === undefined) return true;
    const fallback = this.defaultsAt(path).find((value) => value !== null);
    if (fallback === undefined) return type === 'string' || type === 'number';
    return (typeof fallback === 'string' || typeof fallback === 'number') && /string|number|any/.test(type);
  }
}

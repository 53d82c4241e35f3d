import { Release, type ReleaseConfig } from '@cdktf/provider-helm/lib/release';
import { Fn, type IResolvable } from 'cdktf';
import type { Construct } from 'constructs';
import type { OrIfGeneric } from '../../kubernetes/types/fit';
import { crdsChartsOf } from '../../synth/changes/chart-crds';
import { checkAlone } from '../../synth/check-app';
import { originOfCall } from '../../synth/construct-origin';
import { withGroupedDependencies } from '../../synth/dependency-group';
import { registerSafeResource } from '../../synth/emit/register';
import { resolvePath } from '../../synth/stack-tree';
import { writeFoldersBesideStack } from '../../terraform/internals/stack-files';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';
import {
  deferFindings,
  ANYTHING,
  BOOLEAN,
  checkProps,
  DEPENDENCIES,
  FLAG,
  NUMBER,
  type PropTypes,
  TEXT,
  TEXTS,
} from '../props/prop-types';
import { ChartAsset } from './chart-asset';
import { readRelease, type ReleaseInputs } from './read-release';

/** A chart's values as plain data. Strings are literal, tokens may stand anywhere, and `null` removes a default. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Values = Readonly<Record<string, any>>;

/** The types of charts' values, by the text of a release's `chart`. `cdktf-safe-k8s types` fills it in. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ChartValues {}

/** Any values fit. The chart's own are for the editor to offer. */
type ValuesOf<Chart> = OrIfGeneric<Values, Chart extends keyof ChartValues ? ChartValues[Chart] | object : Values>;

/** The props of `Release`, with values as plain data in place of `set`, `setList`, `setSensitive` and `setWo`. */
export interface SafeHelmReleaseProps<Chart extends string = string> extends Omit<
  ReleaseConfig,
  'values' | 'set' | 'setList' | 'setSensitive' | 'setWo' | 'setWoRevision'
> {
  /** A name in `repository`, an `oci://` reference, the URL of an archive, or the path of a local chart. */
  readonly chart: Chart | (string & {});
  /** YAML files, merged in order under `values`. */
  readonly valuesFiles?: readonly string[];
  /** The chart's values as plain data, merged over `valuesFiles`. `null` deletes a default. */
  readonly values?: ValuesOf<Chart>;
  /**
   * YAML files of secrets, merged in order over `values` and under `sensitiveValues`. No plan, finding or snapshot
   * shows what they hold, but cdk.tf.json does.
   *
   * @defaultValue none
   * @example ['secrets/production.yaml']
   */
  readonly sensitiveValuesFiles?: readonly string[];
  /** Merged over `values`, and shown in no plan, finding or snapshot. */
  readonly sensitiveValues?: ValuesOf<Chart>;
  /** A folder or .tgz of a remote chart, read only for the checks. By default, what `cdktf-safe-k8s pull` saved. */
  readonly chartCopy?: string;
  /**
   * Takes over a release of this name, and those of the chart's objects that exist already.
   *
   * @defaultValue false
   * @example true
   */
  readonly adopt?: boolean;
  /**
   * What an upgrade does about the chart's crds/ folder, which Helm only installs. `'upgrade'` applies it before the
   * release, and never deletes a CRD. `'leave'` leaves the CRDs as they are.
   *
   * @defaultValue a change in that folder stops the plan
   * @example 'upgrade'
   */
  readonly crds?: 'upgrade' | 'leave';
}

const FLAGS = `atomic cleanupOnFail createNamespace dependencyUpdate devel disableCrdHooks disableOpenapiValidation
  disableWebhooks forceUpdate lint passCredentials recreatePods renderSubchartNotes replace resetValues reuseValues
  skipCrds takeOwnership upgradeInstall verify wait waitForJobs`.split(/\s+/);

const PROP_TYPES: PropTypes = {
  ...Object.fromEntries(FLAGS.map((name) => [name, FLAG])),
  namespace: ANYTHING,
  repository: TEXT,
  timeout: NUMBER,
  maxHistory: NUMBER,
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
  crds: { wanted: "'upgrade' or 'leave'", test: (given) => given === 'upgrade' || given === 'leave' },
  valuesFiles: TEXTS,
  sensitiveValuesFiles: TEXTS,
  sensitiveValues: ANYTHING,
  chartCopy: TEXT,
};

/** A `helm_release` whose values arrive exactly as written, and are checked against the chart where synth has it. */
export class SafeHelmRelease<Chart extends string = string> extends Release {
  constructor(scope: Construct, id: string, given: SafeHelmReleaseProps<Chart>) {
    const { props, findings } = checkProps(given, PROP_TYPES);
    const {
      valuesFiles = [],
      values,
      sensitiveValuesFiles = [],
      sensitiveValues,
      chartCopy,
      adopt,
      crds,
      ...config
    } = withGroupedDependencies(scope, props);
    super(scope, id, config);
    const read = (file: string): Parsed => yamlReader().readYamlFile(resolvePath(this, file));
    const inputs: ReleaseInputs = {
      files: valuesFiles.map(read),
      values,
      sensitiveFiles: sensitiveValuesFiles.map(read),
      sensitiveValues,
      local: props.repository || !props.chart ? undefined : this.copyLocalChart(resolvePath(this, String(props.chart))),
      chartCopy: chartCopy && resolvePath(this, chartCopy),
    };
    const origin = originOfCall(this);
    deferFindings(origin, findings);
    registerSafeResource(this, { origin, adopt, crds, read: (reader) => readRelease(reader, inputs) });
    if (crds === 'upgrade')
      writeFoldersBesideStack(this, () => checkAlone(this.cdktfStack, [this]).flatMap(crdsChartsOf));
  }

  /**
   * The release's `metadata` is sensitive as a whole, for the sake of its notes. The rest stays of use in outputs.
   *
   * @internal
   */
  override interpolationForAttribute(attribute: string): IResolvable {
    const reference = super.interpolationForAttribute(attribute);
    return /^metadata\.(?!notes$)/.test(attribute) ? (Fn.nonsensitive(reference) as IResolvable) : reference;
  }

  private copyLocalChart(source: string): ReleaseInputs['local'] {
    if (!ChartAsset.isChart(source)) return undefined;
    const asset = new ChartAsset(this, 'chart', source, Boolean(this.dependencyUpdateInput)).path;
    this.chart = asset;
    return { source, asset };
  }
}

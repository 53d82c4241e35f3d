import { Release, type ReleaseConfig } from '@cdktf/provider-helm/lib/release';
import { TerraformAsset } from 'cdktf';
import type { Construct } from 'constructs';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { sha256 } from '../core/digest';
import { CallSite } from '../synth/call-site';
import { guardResource } from '../synth/guard';
import { resolvePath } from '../synth/sources';
import { yamlReader } from '../yaml/lazy';
import { declareRelease, type ReleaseInputs } from './declare/release';
import { readFolder } from './local-files';

/** A chart's values as plain data. Strings are literal, tokens may stand anywhere, and `null` removes a default. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Values = Readonly<Record<string, any>>;

/** Release's props without `set` and its kin: values are data, not a grammar. */
export interface SafeHelmReleaseProps extends Omit<
  ReleaseConfig,
  'values' | 'set' | 'setList' | 'setSensitive' | 'setWo' | 'setWoRevision'
> {
  /** YAML files, merged in order under `values`. */
  readonly valuesFiles?: readonly string[];
  readonly values?: Values;
  /** Merged over `values`, and shown in no plan, finding or snapshot. */
  readonly sensitiveValues?: Values;
  /** A folder or .tgz of a remote chart, read only to check the values. */
  readonly chartCopy?: string;
}

/** It covers the files' names too, which cdktf's own hash of a folder doesn't. Undefined where there is no chart. */
function chartHash(source: string): string | undefined {
  try {
    if (fs.statSync(source).isFile()) return sha256(fs.readFileSync(source));
    if (!fs.existsSync(path.join(source, 'Chart.yaml'))) return undefined;
    return sha256(
      readFolder(source)
        .map(([name, content]) => `${sha256(content)} ${name}\n`)
        .join(''),
    );
  } catch {
    // The checks of the release say what is wrong with it.
    return undefined;
  }
}

/** A `helm_release` whose values arrive exactly as written, and are checked against the chart where that is at hand. */
export class SafeHelmRelease extends Release {
  constructor(scope: Construct, id: string, props: SafeHelmReleaseProps) {
    const { valuesFiles = [], values, sensitiveValues, chartCopy, ...config } = props;
    super(scope, id, config);
    const inputs: ReleaseInputs = {
      files: valuesFiles.map((file) => yamlReader().readYamlFile(resolvePath(this, file))),
      values,
      sensitiveValues,
      local: props.repository ? undefined : this.copyLocalChart(resolvePath(this, String(props.chart))),
      chartCopy: chartCopy && resolvePath(this, chartCopy),
    };
    const origin = { owner: this, callSite: new CallSite() };
    guardResource(this, { origin, declare: (reading) => declareRelease(reading, inputs) });
  }

  /** As an asset, a chart is found wherever Terraform runs, and an edit to it changes its path and so the plan. */
  private copyLocalChart(source: string): ReleaseInputs['local'] {
    const hash = chartHash(source);
    if (hash === undefined) return undefined;
    const asset = `./${new TerraformAsset(this, 'chart', { path: source, assetHash: hash.slice(0, 16) }).path}`;
    this.chart = asset;
    return { source, asset };
  }
}

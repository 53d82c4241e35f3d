import * as fs from 'node:fs';
import * as path from 'node:path';
import { shownPath } from '../../core/files';
import { ProgramError } from '../../core/programs';
import { loadChart } from '../../helm/chart';
import { ChartError } from '../../helm/chart/chart-error';
import { describeChart } from '../../helm/chart/remote-chart';
import { isExactVersion } from '../../helm/chart/version';
import type { AppReport, ChartToPull } from '../../project/app-report';
import { counted } from '../../report/words';
import { readReference } from '../../rules/helm/source';
import { CommandError } from '../command-error';
import { removeAllBut, save } from '../files';
import { progress } from '../output';
import type { Project } from '../project';
import { helmPull } from './helm';

const LOGIN_FIX =
  'Set repositoryUsername and repositoryPassword (for a variable, TF_VAR_NAME), ' +
  'or run "helm repo add" or "helm registry login".';

/** A release with no exact version installs the newest chart, so a copy from an earlier day says nothing. */
function isUpToDate({ chart, version }: ChartToPull, file: string): boolean {
  const isPinned = isExactVersion(version) || readReference(chart).isPinned;
  return isPinned && !(loadChart(file) instanceof ChartError);
}

async function download(chart: ChartToPull): Promise<Buffer> {
  const archive = await helmPull(chart);
  const loaded = loadChart(archive);
  if (!(loaded instanceof ChartError)) return fs.readFileSync(archive);
  throw new ProgramError(
    `What came is not a usable chart: ${loaded.message.replaceAll(path.relative('', archive), 'it')}`,
  );
}

/** Gives the number of charts that it downloaded. */
export async function pullCharts({ chartsToPull, unresolvedCharts }: AppReport, { folder }: Project): Promise<number> {
  // Of two releases of one chart, one may have the login that both need.
  const withLoginLast = chartsToPull.toSorted((a, b) => Number(Boolean(a.login)) - Number(Boolean(b.login)));
  const byFile = new Map(withLoginLast.map((chart) => [folder.chartFile(chart), chart]));
  const wanted = [...byFile].filter(([file, chart]) => !isUpToDate(chart, file));
  for (const construct of unresolvedCharts) {
    progress(`Left out ${construct}: its repository, chart or version is a token. Give it a chartCopy.`);
  }
  let failures = 0;
  for (const [index, [file, chart]] of wanted.entries()) {
    progress(`[${index + 1}/${wanted.length}] Pulling ${describeChart(chart)} from ${chart.repository || chart.chart}`);
    try {
      save(folder, file, await download(chart));
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      progress(`  ${error.message}`);
      if (/\b40[13]\b|credential|unauthorized/i.test(error.message)) progress(`  ${LOGIN_FIX}`);
      failures++;
    }
  }
  if (failures > 0) throw new CommandError(`${counted(failures, 'chart')} of ${byFile.size} could not be pulled.`);
  for (const file of removeAllBut(folder.charts, [...byFile.keys()])) progress(`Removed ${shownPath(file)}`);
  const totals = `${wanted.length} pulled, ${byFile.size - wanted.length} already there`;
  progress(byFile.size === 0 ? 'The app has no chart to pull.' : `Charts in ${shownPath(folder.charts)}: ${totals}.`);
  return wanted.length;
}

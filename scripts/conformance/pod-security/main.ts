import { parseArgs } from 'node:util';
import { ControlPlane } from '../../cluster/control-plane';
import { NEWEST_RELEASE } from '../../cluster/tools';
import { releaseFor, wholeNumber } from '../arguments';
import { readOriginals } from '../inputs';
import { LEVELS, runRound } from './round';

const USAGE = `Usage: npm run measure:pod-security -- PATH… [--seed 1] [--mutants 1000] [--release ${NEWEST_RELEASE}]

Changes the security settings of the pods in these manifests, and compares the rule pod-security with
kube-apiserver's admission, on that many pods at each level.`;

const LEAST_SHARE = 0.98;

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seed: { type: 'string', default: '1' },
      mutants: { type: 'string', default: '1000' },
      release: { type: 'string', default: NEWEST_RELEASE },
    },
  });
  if (positionals.length === 0) throw new Error(USAGE);
  const [seed, mutants] = [wholeNumber('seed', values.seed), wholeNumber('mutants', values.mutants)];
  const [release, originals] = [releaseFor(values.release), readOriginals(positionals)];
  const plane = await ControlPlane.start({ release });
  let exitCode = 0;
  try {
    for (const level of LEVELS) {
      const { caught, taken, missed, falseErrors } = await runRound(plane.api, originals, {
        level,
        mutants,
        seed,
        release,
      });
      for (const line of [...missed, ...falseErrors]) console.log(`  ${line}`);
      console.log(
        `${level}: caught ${caught}, taken ${taken}, missed ${missed.length}, false errors ${falseErrors.length}`,
      );
      if (falseErrors.length > 0 || caught < LEAST_SHARE * (caught + missed.length)) exitCode = 1;
    }
  } finally {
    await plane.stop();
  }
  return exitCode;
}

main().then(
  (exitCode) => (process.exitCode = exitCode),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  },
);

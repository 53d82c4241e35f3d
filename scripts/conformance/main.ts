import { parseArgs } from 'node:util';
import { ControlPlane } from '../cluster/control-plane';
import { NEWEST_RELEASE } from '../cluster/tools';
import { releaseFor, wholeNumber } from './arguments';
import { readOriginals } from './inputs';
import { allMutants, sampleMutants } from './mutants';
import { formatReport, shareCaught } from './report';
import { runRound } from './round';
import { runRoundTrip } from './round-trip';

const USAGE = `Usage: npm run conformance -- DIR… [options]

Changes the manifests in these folders or files, and compares the library's verdicts with kube-apiserver's.

  --seed N         which mutants are drawn (1)
  --mutants N      how many (2000); 0 judges only the originals
  --exhaustive     every change to every field, in place of a draw
  --within REGEXP  with --exhaustive: only fields whose path matches
  --kind A,B       only objects of these kinds
  --release 1.N    the server to ask and to target (${NEWEST_RELEASE})
  --examples N     how many fields of each kind to show an example for (10)
  --round-trip     apply and edit the manifests with Terraform instead; it has its own --help`;

const LEAST_SHARE = 0.995;

async function main(args: string[]): Promise<boolean> {
  if (args.includes('--round-trip')) return runRoundTrip(args.filter((arg) => arg !== '--round-trip'));
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seed: { type: 'string', default: '1' },
      mutants: { type: 'string', default: '2000' },
      exhaustive: { type: 'boolean' },
      within: { type: 'string' },
      kind: { type: 'string' },
      release: { type: 'string', default: NEWEST_RELEASE },
      examples: { type: 'string', default: '10' },
      help: { type: 'boolean' },
    },
  });
  if (values.help || positionals.length === 0) {
    console.log(USAGE);
    return values.help === true;
  }
  const seed = wholeNumber('seed', values.seed);
  const count = wholeNumber('mutants', values.mutants);
  const examples = wholeNumber('examples', values.examples);
  const within = values.within === undefined ? undefined : new RegExp(values.within);
  const release = releaseFor(values.release);
  const originals = readOriginals(positionals);
  if (originals.length === 0) throw new Error(`There is no Kubernetes object in ${positionals.join(', ')}.`);

  const plane = await ControlPlane.start({ release });
  try {
    const results = await runRound(plane, originals, {
      release,
      kinds: values.kind?.split(','),
      mutate: (valid) => (values.exhaustive ? allMutants(valid, within) : sampleMutants(valid, count, seed)),
    });
    console.log(formatReport(results, examples));
    const isBroken = results.some(({ outcome }) => outcome === 'false error' || outcome === 'exception');
    return !isBroken && shareCaught(results) >= LEAST_SHARE;
  } finally {
    await plane.stop();
  }
}

main(process.argv.slice(2)).then(
  (passed) => (process.exitCode = passed ? 0 : 1),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  },
);

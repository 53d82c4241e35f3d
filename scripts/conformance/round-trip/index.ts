import * as path from 'node:path';
import { parseArgs } from 'node:util';
import type { ValueMap } from '../../../lib/core/value';
import { builtinKind } from '../../../lib/schema/builtin';
import { ControlPlane } from '../../cluster/control-plane';
import { NEWEST_RELEASE } from '../../cluster/tools';
import { releaseFor, wholeNumber } from '../arguments';
import { readOriginals } from '../inputs';
import { formatReport, shareSettled } from './report';
import { runTrips, type Step } from './trips';

const WORKLOADS_AND_SERVICES = 'Deployment,StatefulSet,DaemonSet,CronJob,Job,Service';
const LEAST_SHARE = 0.99;

const USAGE = `Usage: npm run conformance -- --round-trip [DIR…] [options]

Applies the manifests in these folders or files (by default a bundled set) with Terraform, and edits them in rounds.
After each apply, kubectl diff and a second plan must both be empty.

  --seed N       which edits are drawn (1)
  --edits N      how many (300)
  --width N      how many objects are edited in one apply (30)
  --kind A,B     namespaced built-in kinds (${WORKLOADS_AND_SERVICES})
  --release 1.N  the server to use and to target (${NEWEST_RELEASE})`;

/** The bundled objects. Edits take values from them whatever the inputs are. */
export function seedObjects(): ValueMap[] {
  return readOriginals([path.join(__dirname, 'seeds.yaml')]).map(({ object }) => object);
}

/** Takes the arguments other than `--round-trip`, prints a report, and says whether the run has passed. */
export async function runRoundTrip(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seed: { type: 'string', default: '1' },
      edits: { type: 'string', default: '300' },
      width: { type: 'string', default: '30' },
      kind: { type: 'string', default: WORKLOADS_AND_SERVICES },
      release: { type: 'string', default: NEWEST_RELEASE },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return true;
  }
  const [seed, edits] = [wholeNumber('seed', values.seed), wholeNumber('edits', values.edits)];
  const [width, release] = [wholeNumber('width', values.width), releaseFor(values.release)];
  const given = readOriginals(positionals).map(({ object }) => object);
  const examples = [...given, ...seedObjects()];
  const objects = (positionals.length > 0 ? given : examples).filter(
    ({ apiVersion, kind }) =>
      values.kind.split(',').includes(String(kind)) && builtinKind(String(apiVersion), String(kind))?.namespaced,
  );
  if (objects.length === 0) throw new Error(`There is no namespaced object of the kinds ${values.kind}.`);

  const plane = await ControlPlane.start({ release, controllers: true });
  try {
    const minor = Number(release.split('.')[1]);
    const onRound = (round: readonly Step[]): void =>
      console.error(
        `Applied ${round.length} changes, of which ${round.filter(({ failure }) => failure).length} failed`,
      );
    // Unrelated objects share one stack here, so warnings across them mean nothing.
    console.warn = (): void => undefined;
    const steps = await runTrips(plane, { objects, examples, minor, seed, edits, width, onRound });
    console.log(formatReport(steps));
    return shareSettled(steps) >= LEAST_SHARE;
  } finally {
    await plane.stop();
  }
}

/** Lists what the rules on how objects fit together find in upstream's manifests, so that each finding can be read. */
import { readOriginals } from './inputs';
import { findingsTogether } from './library';

const USAGE = `Usage: npm run measure:wiring -- PATH…

Each path is a folder or file of manifests that are installed together, such as the output of helm template.
Objects with no namespace go into $NAMESPACE, or else into default.`;

const OBJECTS_FOR_EACH_WARNING = 200;

function main(paths: readonly string[]): boolean {
  const counts = { objects: 0, error: 0, warning: 0 };
  for (const each of paths) {
    const objects = readOriginals([each]).map(({ object }) => object);
    counts.objects += objects.length;
    for (const finding of findingsTogether(objects, { defaultNamespace: process.env.NAMESPACE })) {
      const { rule, severity, subject, path, message, fix } = finding;
      counts[severity]++;
      console.log(`${severity} ${rule} ${each} ${subject} ${path}\n    ${message} Fix: ${fix}`);
    }
  }
  console.log(`${counts.objects} objects: ${counts.error} errors, ${counts.warning} warnings`);
  return counts.error === 0 && counts.warning * OBJECTS_FOR_EACH_WARNING < counts.objects;
}

const paths = process.argv.slice(2);
if (paths.length === 0) console.error(USAGE);
process.exitCode = paths.length === 0 ? 2 : Number(!main(paths));

import { mapPaths, type Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { isRecord, type Value } from '../../core/value';
import { camelCase } from '../../providers/attribute-names';
import { isDynamicBlock } from '../../terraform/internals/tokens';
import { RawReader } from './raw-reader';

/** The attributes whose keys are the user's own, and keep their spelling. */
const MAPS = /^((binary_?)?data|(match_?)?labels|annotations|node_?selector|parameters|options|volume_?attributes)$/i;

function asProps(path: Path): Path {
  return path.map((step, at) => (typeof step === 'number' || MAPS.test(String(path[at - 1])) ? step : camelCase(step)));
}

/** With an expression for each dynamic block. cdktf itself refuses one inside a list, so those stay. */
function withoutDynamicBlocks(input: unknown, path: Path, reporter: Reporter): unknown {
  if (isDynamicBlock(input)) {
    reporter.unchecked(path, 'This is a dynamic block.');
    return '${each.value}';
  }
  if (!isRecord(input) || input.constructor !== Object) return input;
  const entries = Object.entries(input);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutDynamicBlocks(item, [...path, key], reporter)]));
}

/** Reads a typed resource, whose attributes are blocks in snake case where its props are in camel case. */
export class TypedReader extends RawReader {
  override read(input: unknown, path: Path = [], given: Reporter = this.reporter): Value | undefined {
    const reporter = mapPaths(given, asProps);
    return super.read(withoutDynamicBlocks(input, path, reporter), path, reporter);
  }
}

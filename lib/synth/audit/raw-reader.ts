import { mapPaths, type Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { isRecord, type Value } from '../../core/value';
import { camelCase } from '../../providers/attribute-names';
import { checkTemplates } from '../../rules/audit/raw-resources';
import { isDynamicBlock } from '../../terraform/internals/tokens';
import { resolveIn } from '../../terraform/tokens/references';
import { TokenReader } from '../../terraform/tokens/token-reader';
import { ResourceReader } from '../read/resource-reader';

/** Reads a raw resource as cdktf and Terraform will: every string in it is a template. */
export class RawReader extends ResourceReader {
  override read(input: unknown, path: Path = [], reporter: Reporter = this.reporter): Value | undefined {
    // First for what cdktf would drop or mangle without a word, such as NaN or a Map.
    const asWritten = super.read(input, path, reporter);
    let resolved: unknown;
    try {
      resolved = resolveIn(this.scope.stack, input, false);
    } catch {
      // Synth will fail on this with cdktf's own message.
      return asWritten;
    }
    const value = new TokenReader(this.scope, reporter).readResolved(resolved, path);
    if (value !== undefined) checkTemplates(value, path, reporter);
    return value;
  }

  /** Data whose strings are literal, as inside `Fn.yamlencode`. */
  readData(input: unknown): Value | undefined {
    return super.read(input);
  }
}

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

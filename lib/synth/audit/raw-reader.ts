import type { Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import type { Value } from '../../core/value';
import { checkTemplates } from '../../rules/audit/raw-resources';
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

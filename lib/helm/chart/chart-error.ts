import type { SourceLocation } from '../../core/finding';

/** Why Helm would not load a chart. Thrown while reading one, and returned by `loadChart`. */
export class ChartError extends Error {
  constructor(
    message: string,
    readonly fix: string,
    readonly source?: SourceLocation,
  ) {
    super(message);
  }
}

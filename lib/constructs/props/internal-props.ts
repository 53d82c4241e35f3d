import { sharedSymbol } from '../../core/shared-symbol';
import type { ConstructOrigin } from '../../synth/construct-origin';
import type { ResourceReader } from '../../synth/read/resource-reader';

/** What a set or a volume tells a resource that it makes, outside that resource's public props. */
export interface InternalProps {
  readonly origin?: ConstructOrigin;
  /** For a namespaced object that names none. */
  readonly defaultNamespace?: string;
  /** The Secret that a SafeSecret stands for, as its manifest has it. */
  readonly secret?: Readonly<Record<string, unknown>>;
  /** Runs at synth, when the program has made all of its calls. */
  readonly onRead?: (reader: ResourceReader) => void;
  /** Something else creates the volume's object. */
  readonly existing?: boolean;
}

const INTERNAL_PROPS: unique symbol = sharedSymbol('internal-props') as never;

export function withInternalProps<Props extends object>(props: Props, internal: InternalProps): Props {
  return { ...props, [INTERNAL_PROPS]: internal };
}

export function internalPropsOf(props: object): InternalProps {
  return (props as { [INTERNAL_PROPS]?: InternalProps })[INTERNAL_PROPS] ?? {};
}

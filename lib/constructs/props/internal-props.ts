import type { Origin } from '../../check/finding-collector';

/** What a set or a volume tells a resource that it makes, outside that resource's public props. */
export interface Membership {
  readonly origin?: Origin;
  /** For a namespaced object that names none. */
  readonly defaultNamespace?: string;
  /** The Secret that a SafeSecret stands for, as its manifest has it. */
  readonly secret?: Readonly<Record<string, unknown>>;
  /** Something else creates the volume's ConfigMap or Secret. */
  readonly existing?: boolean;
}

const MEMBERSHIP = Symbol.for('cdktf-safe-k8s.membership');

export function asMember<Props extends object>(props: Props, membership: Membership): Props {
  return { ...props, [MEMBERSHIP]: membership };
}

export function membershipOf(props: object): Membership {
  return (props as { [MEMBERSHIP]?: Membership })[MEMBERSHIP] ?? {};
}

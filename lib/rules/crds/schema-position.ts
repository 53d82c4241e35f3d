import type { RuleInfo } from '../../core/finding';
import type { Path } from '../../core/path';
import { isUnknownKey, Unknown } from '../../core/unknown';
import { isMap, type Value, type ValueMap } from '../../core/value';

/** Where in a CRD's schema a node stands. */
export interface SchemaPosition {
  readonly root?: boolean;
  /** Inside `allOf`, `anyOf`, `oneOf` or `not`, where only constraints may stand. */
  readonly branch?: boolean;
  /** Below `items` or `additionalProperties`, where the server drops unknown keywords and doesn't refuse them. */
  readonly undeclared?: boolean;
  /** Below `additionalProperties`, where the server doesn't check defaults. */
  readonly inMap?: boolean;
  /** In the apiVersion, kind or metadata of the root or of an embedded resource. */
  readonly meta?: 'root' | 'embedded';
  /** The server can't tell which old value belongs to a new one here. */
  readonly uncorrelated?: boolean;
  /** How many values an object can have for this node. */
  readonly cardinality: number;
}

/** Reports at a path below the node that is being checked. */
export type Report = (rule: RuleInfo, path: Path, message: string, fix: string) => void;

const PROSE = ['description', 'title', 'example', 'default'];

/** The node, unless a token stands for it, for one of its keys or for a keyword that bears on others. */
export function literalNode(node: Value | undefined): ValueMap | undefined {
  if (!isMap(node)) return undefined;
  for (const key in node)
    if (isUnknownKey(key) || (node[key] instanceof Unknown && !PROSE.includes(key))) return undefined;
  return node;
}

const POINTERS =
  /^(\$ref|default|not|items|additional.*|dependencies|m(in|ax).*|multipleOf|x-kubernetes-(list|map)-type)$/;

/** Whether the server sees the keyword: for most, `''`, `false`, `[]` and `{}` count as missing. */
export function has(node: ValueMap, keyword: string): boolean {
  const value = node[keyword];
  if (value === undefined || value === null || value instanceof Unknown) return false;
  return POINTERS.test(keyword) || (typeof value === 'object' ? Object.keys(value).length > 0 : Boolean(value));
}

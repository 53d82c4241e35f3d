/** Which values of a release or an object are secret: those that are declared so, and those that plainly are. */
import { derive } from './hcl';
import { oncePerObject } from './once';
import type { Path } from './path';
import { rewriteEntries, rewriteItems } from './rewrite';
import { couldBeSecret, holdsSecrets, namesSecret, refersElsewhere } from './secret-names';
import { endsInPassword, MASK, maskText } from './secret-shapes';
import { Unknown } from './unknown';
import { isMap, own, quote, type Value, type ValueMap } from './value';

export { MASK };

export interface Secret {
  /** A scalar or a token. */
  readonly value: Value;
  readonly path: Path;
  /** It is a Secret's data, a sensitive token or in a sensitive layer, and doesn't just look secret. */
  readonly isDeclared: boolean;
  /** What a report may show: the mask, or text with a mask for each secret in it. */
  readonly shown: string;
}

/** Gives what stands in the place of a secret. */
export type SecretReplacer = (value: Value, path: Path, secret: Secret) => Value;

/** Values, such as one layer of a release's, and whether the user has declared all of them secret. */
interface Layer {
  readonly values: ValueMap;
  readonly sensitive: boolean;
}

/** `always`: every value below is secret. `likely`: every value is, but for settings such as `mountPath`. */
type Secrecy = 'always' | 'likely' | 'none';

/** Beside a `name` or a `key`, these hold what that names, as in a container's `env`. */
const PAIRED_KEYS = new Set(['value', 'valueFrom', 'content', 'data']);
const SECRET_FIELDS = new Set(['data', 'stringData']);
/** The annotations in which kubectl, kapp and other tools keep a copy of the whole object. */
const COPY_OF_OBJECT = /\/(?:last-applied(?:-configuration)?|original|applied)$/;
/** A label or annotation such as `checksum/secret` is about a secret, and holds none. */
const NAMED_BY_TOPIC = /^(?:annotations|labels|selector|encrypted\w*)$|(?:Annotations|Labels|Selector)$/;

function textOf(leaf: Value): string {
  if (!(leaf instanceof Unknown)) return typeof leaf === 'object' ? '' : String(leaf);
  return leaf.parts.map((part) => (typeof part === 'string' ? part : 'token')).join('');
}

/** Whether text or a token holds a secret by its shape, as a URL with a password does. */
export function isSecretText(text: Value | undefined): boolean {
  return (typeof text === 'string' || text instanceof Unknown) && maskText(textOf(text), false) !== textOf(text);
}

/**
 * A Helm value that is wrongly taken for a secret is only hidden. One of an object gets a finding too, and objects are
 * full of names of Secrets, so for them `isStrict` asks for more.
 */
function replaceIn({ values, sensitive }: Layer, isStrict: boolean, replace: SecretReplacer): ValueMap {
  const path: (string | number)[] = [];

  function secrecyOf(key: string, map: ValueMap, parent: string, inherited: Secrecy): Secrecy {
    if (inherited === 'always' || (map.kind === 'Secret' && SECRET_FIELDS.has(key))) return 'always';
    if (parent === 'annotations' && COPY_OF_OBJECT.test(key)) return 'always';
    const value = map[key] ?? null;
    if (isMap(value) || Array.isArray(value)) {
      return !isStrict && holdsSecrets(key, inherited === 'likely') ? 'likely' : 'none';
    }
    const paired = PAIRED_KEYS.has(key) ? (own(map, 'name') ?? own(map, 'key')) : undefined;
    const isPaired = typeof paired === 'string' && namesSecret(paired);
    if (!isPaired && !namesSecret(key, map, parent, inherited === 'likely')) return 'none';
    if (!isStrict) return 'likely';
    const isSecret = !NAMED_BY_TOPIC.test(parent) && couldBeSecret(isPaired ? paired : key, textOf(value), map, parent);
    return isSecret ? 'likely' : 'none';
  }

  /** As in `['--password', 'x']` and `['redis-cli', '-a', 'x']`. */
  function followsFlag(list: readonly Value[], index: number): boolean {
    const flag = index > 0 ? list[index - 1] : undefined;
    if (typeof flag !== 'string') return false;
    const item = list[index] ?? null;
    const isCommand = typeof item === 'string' && index < 20;
    if (
      isCommand &&
      !item.includes(' ') &&
      endsInPassword(
        list
          .slice(0, index + 1)
          .map(textOf)
          .join(' '),
      )
    )
      return true;
    if (!/^--?[\w.-]+$/.test(flag) || !namesSecret(flag)) return false;
    return !isStrict || (!textOf(item).startsWith('--') && couldBeSecret(flag, textOf(item)));
  }

  function visitLeaf(value: Value, secrecy: Secrecy): Value {
    // The key of `{password:hunter2}`, which lacks a space, holds the secret.
    const isInKey = value === null && !isStrict && isSecretText(path.at(-1));
    if ((value === null && !isInKey) || value === '') return value;
    const isDeclared = isInKey || secrecy === 'always' || (value instanceof Unknown && value.sensitive);
    if (!isDeclared && typeof value === 'boolean') return value;
    const text = textOf(value);
    const isWhole = isDeclared || (secrecy === 'likely' && !refersElsewhere(text));
    const masked = isWhole ? MASK : maskText(text, isStrict);
    if (!isWhole && masked === text) return value;
    const secret = { value, path: [...path], isDeclared, shown: typeof value === 'string' ? masked : MASK };
    return replace(value, secret.path, secret);
  }

  function visitAt(step: string | number, value: Value, parent: string, secrecy: Secrecy): Value {
    path.push(step);
    const visited = visit(value, parent, secrecy);
    path.pop();
    return visited;
  }

  function visit(value: Value, parent: string, secrecy: Secrecy): Value {
    if (isMap(value)) {
      return rewriteEntries(value, (item, key) => visitAt(key, item, key, secrecyOf(key, value, parent, secrecy)));
    }
    if (!Array.isArray(value)) return visitLeaf(value, secrecy);
    return rewriteItems(value, (item, index) =>
      visitAt(index, item, parent, secrecy === 'none' && followsFlag(value, index) ? 'likely' : secrecy),
    );
  }

  return visit(values, '', sensitive ? 'always' : 'none') as ValueMap;
}

/** A layer's values, with each secret among them replaced. In a sensitive layer that is each value but null and ''. */
export function replaceSecrets(layer: Layer, replace: SecretReplacer): ValueMap {
  return replaceIn(layer, false, replace);
}

/** A Kubernetes object, with each secret in it replaced: a Secret's data, and what is plainly a secret anywhere else. */
export function replaceObjectSecrets(object: ValueMap, replace: SecretReplacer): ValueMap {
  // A schema describes fields such as `password`, and holds none.
  if (object.kind === 'CustomResourceDefinition') return object;
  return replaceIn({ values: object, sensitive: false }, true, replace);
}

function collect(visit: (replace: SecretReplacer) => void): Secret[] {
  const secrets: Secret[] = [];
  visit((value, _, secret) => (secrets.push(secret), value));
  return secrets;
}

/** The values that no plan, finding or snapshot may show. */
export function secretsIn(layers: readonly Layer[]): Secret[] {
  return layers.flatMap((layer) => collect((replace) => replaceSecrets(layer, replace)));
}

/** Both the checks and the encoding ask about each object. */
export const secretsInObject = oncePerObject((object: ValueMap): readonly Secret[] =>
  collect((replace) => replaceObjectSecrets(object, replace)),
);

/** The same value, which Terraform then prints in no plan. */
export function markSensitive(value: Value): Unknown {
  return derive(value, 'any', (hcl) => `sensitive(${hcl})`);
}

const SHORTEST_SECRET = 4;

/** A message with a mask for each of these secrets, in the spellings that checks and programs give them. */
export function withoutSecrets(message: string, secrets: readonly Value[]): string {
  return secrets
    .flatMap((secret) => (typeof secret === 'object' ? [] : [String(secret)]))
    .flatMap((text) => [text, Buffer.from(text).toString('base64'), ...text.split('\n').map((line) => line.trim())])
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1), quote(text).slice(1, -1)])
    .filter((text) => text.length >= SHORTEST_SECRET && text.length <= message.length)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, text) => rest.replace(new RegExp(text.replace(/[^\w\s]/g, '\\$&'), 'gi'), MASK), message);
}

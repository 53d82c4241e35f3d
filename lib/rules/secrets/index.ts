import type { Reporter, SourceLocation } from '../../core/finding';
import type { Path } from '../../core/path';
import { holdsPrivateKey } from '../../core/secret-shapes';
import { secretsInObject } from '../../core/secrets';
import { isEphemeral, Unknown } from '../../core/unknown';
import { isMap, unknownsIn, type Value } from '../../core/value';
import { type CheckedObject, rootOf } from '../checked-object';
import { reportEphemeral } from './ephemeral';
import { literalSecret, plainSecret, secretFieldLeftOut, secretInManifest, sensitiveInManifest } from './rules';

const DATA_FIELDS = ['data', 'stringData'];

/** The paths of the literals in what is meant to be secret. Beside a token in a list, they are taken for structure. */
export function literalsIn(value: Value | undefined, path: Path): Path[] {
  if (isMap(value)) return Object.entries(value).flatMap(([key, item]) => literalsIn(item, [...path, key]));
  if (!Array.isArray(value)) return value && value !== true && !(value instanceof Unknown) ? [path] : [];
  return unknownsIn(value).length > 0 ? [] : value.flatMap((item, index) => literalsIn(item, [...path, index]));
}

/** One warning for all the literals of an object or a release, at the path that holds them all. */
export function reportLiteralSecrets(paths: readonly Path[], reporter: Reporter, source?: SourceLocation): void {
  const [first] = paths;
  if (first === undefined) return;
  const differsAt = first.findIndex((step, depth) => paths.some((path) => path[depth] !== step));
  const what = paths.length === 1 ? 'This secret is' : `${paths.length} secrets here are`;
  reporter.report(
    literalSecret,
    differsAt < 0 ? first : first.slice(0, differsAt),
    `${what} plain text, which cdk.tf.json will hold.`,
    'take secrets from a TerraformVariable with sensitive: true, or keep cdktf.out private and acknowledge this.',
    { source },
  );
}

/** Checks the route that a Secret takes. */
export function checkSecret(subject: CheckedObject): void {
  const { delivery, context } = subject;
  const root = rootOf(subject);
  const fields = DATA_FIELDS.map((key) => root.get(key));
  if (delivery === 'manifest') {
    for (const field of fields.filter(({ isEmpty }) => !isEmpty)) {
      const message = "kubernetes_manifest doesn't know that a Secret's data is secret, and prints it in errors.";
      field.report(secretInManifest, message, 'use a SafeSecret, or give the object to a SafeManifestSet.');
    }
  } else {
    const literals = fields.flatMap(({ value, path }) => literalsIn(value, path));
    reportLiteralSecrets(literals, context.reporter);
  }
  if (delivery !== 'typed') return;
  for (const field of ['finalizers', 'ownerReferences'].map((key) => root.at('metadata', key))) {
    if (field.isEmpty) continue;
    const fix = "remove it, or deliver the Secret with viaHelm and objects: 'all'.";
    field.report(secretFieldLeftOut, 'kubernetes_secret_v1 has no such field, so it is left out.', fix);
  }
}

export function reportSensitive(path: Path, consequence: string, reporter: Reporter): void {
  const fix = 'put it in a SafeSecret or SecretVolume, and refer to that (secretKeyRef, envFrom, a volume).';
  reporter.report(sensitiveInManifest, path, `This value is sensitive, and ${consequence}.`, fix);
}

/** Reports a sensitive token anywhere but in a Secret's data, and an ephemeral one where nothing is write-only. */
export function checkSensitive(leaf: Unknown, path: Path, { context, delivery }: CheckedObject): void {
  const isSecretData = context.confidential && DATA_FIELDS.includes(String(path[0]));
  const mayBeWriteOnly = isSecretData && delivery === 'typed';
  if (isEphemeral(leaf) && !mayBeWriteOnly) return reportEphemeral(path, context.reporter);
  if (!leaf.sensitive || isSecretData) return;
  reportSensitive(path, 'whoever may read this object would see it', context.reporter);
}

/** Reports what looks like a secret, and is not declared as one. */
export function checkPlainSecrets({ normalised, context, delivery }: CheckedObject): void {
  for (const { value, path, isDeclared } of secretsInObject(normalised)) {
    // In plain YAML a token is a placeholder, and the file holds no secret.
    if (isDeclared || (delivery === 'kubectl' && value instanceof Unknown)) continue;
    // `private-key-in-config-map` reports this.
    if (normalised.kind === 'ConfigMap' && holdsPrivateKey(String(value))) continue;
    const message = 'This looks like a secret, and whoever may read this object can see it.';
    const fix = 'move it to a Secret, and refer to that (secretKeyRef, envFrom, a volume).';
    context.reporter.report(plainSecret, path, message, fix);
  }
}

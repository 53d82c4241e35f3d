import type { Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import { isMap, unknownsIn, type Value } from '../../core/value';
import { Field } from '../../schema/field';
import type { CheckedObject } from '../checked-object';
import { literalSecret, secretFieldLeftOut, secretInManifest, sensitiveInManifest } from './rules';

const DATA_FIELDS = ['data', 'stringData'];

/** Warns of each literal in what is meant to be secret. Beside a token in a list, literals are taken for structure. */
export function checkLiteralSecrets(value: Value | undefined, path: Path, reporter: Reporter): void {
  if (isMap(value)) {
    for (const [key, item] of Object.entries(value)) checkLiteralSecrets(item, [...path, key], reporter);
  } else if (Array.isArray(value)) {
    if (unknownsIn(value).length > 0) return;
    value.forEach((item, index) => checkLiteralSecrets(item, [...path, index], reporter));
  } else if (value && value !== true && !(value instanceof Unknown)) {
    const message = 'This secret is plain text, so cdk.tf.json will hold it.';
    reporter.report(literalSecret, path, message, 'take it from a TerraformVariable with sensitive: true.');
  }
}

/** Checks the route that a Secret takes. */
export function checkSecret({ object, delivery, context }: CheckedObject): void {
  const root = Field.root(object, undefined, context);
  for (const field of DATA_FIELDS.map((key) => root.get(key))) {
    if (delivery !== 'manifest') {
      checkLiteralSecrets(field.value, field.path, context.reporter);
    } else if (!field.isEmpty) {
      const message = "kubernetes_manifest prints a Secret's data in its plans, even from a sensitive variable.";
      field.report(secretInManifest, message, 'use a SafeSecret, or give the object to a SafeManifestSet.');
    }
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

/** Reports a sensitive token anywhere but in a Secret's data. */
export function checkSensitive(leaf: Unknown, path: Path, { context, delivery }: CheckedObject): void {
  if (!leaf.sensitive || (context.confidential && DATA_FIELDS.includes(String(path[0])))) return;
  const consequence = delivery === 'manifest' ? 'plans would print it' : 'whoever may read this object would see it';
  reportSensitive(path, consequence, context.reporter);
}

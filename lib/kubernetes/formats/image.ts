const HOST = /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*|\[[a-f\d:]+\])(?::\d+)?$/i;
const PATH_PART = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^sha(?:256:[a-f\d]{64}|384:[a-f\d]{96}|512:[a-f\d]{128})$/;
const LONGEST_PATH = 255;
const LONGEST_REFERENCE = 1024;

/** How to repair an image reference that the kubelet can't parse. Undefined for one that it can. */
export function imageFault(reference: string): string | undefined {
  if (reference.length > LONGEST_REFERENCE) return 'shorten it.';
  if (/\s/.test(reference)) return 'remove the white space.';
  if (reference.includes('://')) return 'remove the scheme, such as https://.';
  const [, name = '', tag, digest] = /^(.*?)(?::([^:/@]*))?(?:@(.*))?$/.exec(reference) ?? [];
  if (digest !== undefined && !DIGEST.test(digest)) return 'write a digest as @sha256: and 64 hexadecimal digits.';
  if (tag !== undefined && !TAG.test(tag)) return 'write a tag of up to 128 letters, digits, "_", "." and "-".';
  const parts = name.split('/');
  if (parts.length > 1 && HOST.test(parts[0] ?? '')) parts.shift();
  if (parts.join('/').length <= LONGEST_PATH && parts.every((part) => PATH_PART.test(part))) return undefined;
  return 'write [registry/]repository[:tag], with the repository in lower-case letters, digits, ".", "_", "-" and "/".';
}

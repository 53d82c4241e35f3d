/** What a secret looks like inside text, whatever key the text has. */
import { couldBeSecret, NAME_HINT, namesSecret } from './secret-names';

/** What a report shows in the place of a secret. */
export const MASK = '<secret>';

/** With a body, so that a script which looks for the first line, or an example with dots in it, is not one. */
const PRIVATE_KEY = new RegExp(
  [
    String.raw`-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){0,300}?[A-Za-z\d+/]{60}`,
    String.raw`Private-Lines: \d+\s+[A-Za-z\d+/]{40}`,
    String.raw`AGE-SECRET-KEY-1[A-Z\d]{58}`,
  ].join('|'),
);
/** `-----BEGIN` in base64, as a kubeconfig holds it. */
const ENCODED_PEM = /LS0tLS1CRUdJT[A-Za-z\d+/]+/g;

export function holdsPrivateKey(text: string): boolean {
  const decoded = (text.match(ENCODED_PEM) ?? []).map((encoded) => Buffer.from(encoded, 'base64').toString('latin1'));
  return [text, ...decoded].some((each) => PRIVATE_KEY.test(each));
}

/** A looser test than `holdsPrivateKey`, for hiding text. */
const START_OF_KEY = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)+[A-Za-z\d+/]{4}/;
const KEY_HINT = /PRIVATE KEY|Private-Lines|AGE-SECRET|LS0tLS1CRUdJT/;
const SECRET_AS_TEXT = /^(?=[^]*\bkind"?: ?["']?Secret\b)[^]*\b(?:data|stringData)"?:/;

const LOGIN_PASSWORD = String.raw`(?!\$[({]|\$[A-Z_]+@|\{\{|\{\w+\}@|%[sv]@|<[\w -]+>@)[^\s"]{1,500}`;

/** A password as written, and not a variable, a template or a blank to fill in. */
const LITERAL = String.raw`(?![$%{<\x60\\-])[^\s"']{1,500}`;

/** The passwords that clients take in short flags, such as `mysql -pX`. */
const CLIENT_FLAG = [
  String.raw`(?:mysql|mariadb)[\w-]{0,9} (?:[^\n|;&]{0,200} )?-p["']?`,
  String.raw`(?:redis|valkey)-cli (?:[^\n|;&]{0,200} )?-a ["']?`,
  String.raw`mongo(?:sh|dump|restore)? (?:[^\n|;&]{0,200} )?-p ["']?`,
  String.raw`curl (?:[^\n|;&]{0,200} )?(?:-u|--user) ["']?[^\s:]{1,80}:`,
].join('|');
const CLIENT_PASSWORD = new RegExp(String.raw`((?:^|[\s"'(/])(?:${CLIENT_FLAG}))${LITERAL}`, 'g');

/** Whether the last of these words of a command holds such a password. */
export const endsInPassword = (command: string): boolean => command.replace(CLIENT_PASSWORD, MASK).endsWith(MASK);

/** Each matches just the secret. */
const SHAPES = [
  // The password of a URL, where it is not a port before a path, or a tag before a digest.
  String.raw`(?<=://[^\s:/"[]{0,200}:)(?!\d{2,5}[/?#,']|[\w.-]+@sha256:)${LOGIN_PASSWORD}(?=@)`,
  // A token as the user of a URL, and the signature of a signed URL.
  String.raw`(?<=https://)[\w-]{20,}(?=@)|(?<=[?&](?:sig|X-Amz-Signature)=)\w[\w%+/=]{7,}`,
  // A password in SQL, and a header's value in nginx's configuration.
  String.raw`(?<=(?: PASSWORD|with password|IDENTIFIED BY) '|Authorization ["'](?:Basic|Bearer) )${LITERAL}`,
  // The password of a data source name of Go's MySQL driver, and of Oracle's JDBC driver.
  String.raw`(?<=(?:^|[\s"'=])[\w.-]{1,80}:)(?!//)${LOGIN_PASSWORD}(?=@(?:(?:tcp[46]?|unix|cloudsql)\(|/\w))`,
  String.raw`(?<=jdbc:oracle:\w{1,9}:\w{1,80}/)${LOGIN_PASSWORD}(?=@)`,
  // A JSON Web Token, and a password's hash as crypt writes it.
  String.raw`(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]*`,
  String.raw`\$(?:2[aby]\$\d\d|apr1|argon2id?|[56])\$[\w./$=,+]{16,}`,
  // The tokens of GitHub, GitLab, Slack, Stripe, Google and Vault, and the webhooks of Slack and Discord.
  String.raw`\b(?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|AIza|hvs\.)[\w-]{16,}`,
  String.raw`(?<=\bhooks\.slack\.com/services/|\bdiscord\.com/api/webhooks/)(?![A-Z]+_)\w[\w/-]*`,
].map((source) => new RegExp(source, 'g'));
/** Text with none of these has none of those shapes, and this is much quicker to test. */
const HINT =
  /[@$]|eyJ|gh[opsur]_|github_pat_|glpat-|xox|k_live_|AIza|hvs\.|hooks|sig=|Signature=|(?:PASSWORD|password|BY) '|Authorization /;

const VALUE = String.raw`(?:(?:Bearer|Basic|Token) )?(?=((?:[^\s"',;&\\]|\\(?![n"])){1,400}))`;

/** Each matches a name and all up to its value, and captures both. */
const ASSIGNMENTS = [
  // `password = x` in a configuration file, `--token=x` among arguments, or `?api_key=x` in a URL.
  String.raw`(?<![\w.-])(?=[\w.-]{0,78}?(?:${NAME_HINT}))([\w.-]{2,80})\\?["']?[ \t]{0,40}[:=][ \t]{0,40}(?:[|>]-\n {1,40})?\\?["']?${VALUE}`,
  // `--password x` in a command, and Redis's `requirepass x`.
  String.raw`(?<![\w.-])(--[\w.-]{2,80}|requirepass|masterauth)[ \t]{1,40}["']?(?!-)${VALUE}`,
  // `HTTP_Passwd x` in a section of Fluent Bit or Fluentd, and PHP's `define('DB_PASSWORD', 'x')`.
  String.raw`\n[ \t]{1,40}(\w{0,40}_passwd|\w{0,40}password)[ \t]{1,40}(?=[^\s=:]+(?:\n|$))["']?${VALUE}`,
  String.raw`\bdefine\( ?["'](\w{2,80})["'], ?["']${VALUE}`,
  // An item of `env`, as YAML or JSON text.
  String.raw`\bname"?: ?["']?([\w.-]{2,80})["']?,?\s{0,80}"?value"?: ?["']?${VALUE}`,
  String.raw`<([\w.-]{2,80})>(?=([^\s<]{1,80})</)`,
].map((source) => new RegExp(source, 'gi'));
/** Text without this holds no name for which `namesSecret` is true. */
const MAY_NAME_SECRET = new RegExp(`${NAME_HINT}|value`, 'i');
const NOT_A_VALUE = /^(?:[$%{<[|>/#]|(?:true|false|null|none|yes|no)$)/i;

/** Whether what follows a name in a script or a file is a comment, a sentence or code, and so no literal. */
function isNoLiteral(text: string, { 0: lead, 2: value = '', index }: RegExpExecArray): boolean {
  const before = text.slice(Math.max(0, index - 200), index);
  if (/(?:^|\n)[ \t]*(?:#|\/\/(?![\w.-]+[/:])|;|-- )[^\n]*$/.test(before) || /\$\{$/.test(before)) return true;
  if (/["']$/.test(lead)) return /^[)+]/.test(value);
  const after = text.slice(index + lead.length + value.length).slice(0, 20);
  const isVariable = /[ \t]=/.test(lead) && /^[A-Za-z_.]+$/.test(value) && (value.includes('.') || namesSecret(value));
  return (
    isVariable || /^[\w.]*[([`]|^[=*&!]/.test(value) || (/:[ \t]+$/.test(lead) && /^ [a-z]+\b(?![:=])/.test(after))
  );
}

/** A value may hold any character, so the rest of its line goes with it. */
function maskAssignments(text: string, pattern: RegExp, isStrict: boolean): string {
  // `matchAll` copies its pattern, which takes longer than a search of most texts.
  if (text.search(pattern) < 0) return text;
  let [shown, from] = ['', 0];
  for (const match of text.matchAll(pattern)) {
    const [lead, name = '', value = ''] = match;
    if (match.index < from || !namesSecret(name) || NOT_A_VALUE.test(value)) continue;
    if (isStrict && (!couldBeSecret(name, value) || isNoLiteral(text, match))) continue;
    const start = match.index + lead.length;
    shown += text.slice(from, start) + MASK;
    const end = text.indexOf('\n', start);
    from = end < 0 ? text.length : end;
  }
  return shown + text.slice(from);
}

/** Text with a mask for each secret in it. With `isStrict`, what may well be code, a comment or a name stays. */
export function maskText(text: string, isStrict = true): string {
  if (text.length < 20 && !/[:=> \t]/.test(text)) return text;
  if (KEY_HINT.test(text)) {
    const plain = text.startsWith('LS0t') ? Buffer.from(text, 'base64').toString() : text;
    if (START_OF_KEY.test(plain) || holdsPrivateKey(text) || (!isStrict && plain.includes('PRIVATE KEY--')))
      return MASK;
  }
  const shown = HINT.test(text) ? SHAPES.reduce((rest, shape) => rest.replace(shape, MASK), text) : text;
  if (!/[:=> \t]/.test(text)) return shown;
  if (SECRET_AS_TEXT.test(text) && !(isStrict && /\$|\{\{/.test(text))) return MASK;
  const command = shown.includes(' ') ? shown.replace(CLIENT_PASSWORD, `$1${MASK}`) : shown;
  if (!MAY_NAME_SECRET.test(command)) return command;
  return ASSIGNMENTS.reduce((rest, pattern) => maskAssignments(rest, pattern, isStrict), command);
}

/** The parts of a URL, as written. */
export interface GoUrl {
  readonly scheme: string;
  readonly hasUser: boolean;
  /** With its port. */
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
// Beyond ASCII anything goes, escaped or not.
const BAD_HOST = /[^\w\-.~!$&'()*+,;=:[\]<>"%\u0080-\uffff]|%(?!25|[89a-f][\da-f])/i;
const BAD_USER = /[^\w\-.:~!$&'()*+,;=%@]/;

function isHost(host: string): boolean {
  const bracketed = host.startsWith('[');
  const end = host.lastIndexOf(bracketed ? ']' : ':');
  if (bracketed && end < 0) return false;
  const port = end < 0 ? '' : host.slice(bracketed ? end + 1 : end);
  return /^(:\d*)?$/.test(port) && !BAD_HOST.test(host);
}

/** Go's `url.ParseRequestURI`: an absolute URL or an absolute path. A `#` has no meaning of its own. */
export function parseRequestUri(text: string): GoUrl | undefined {
  if (/[^ -~\u0080-\uffff]/.test(text)) return undefined;
  const [, scheme = '', rest = '', query = ''] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  const bare = { scheme: scheme.toLowerCase(), hasUser: false, host: '', path: '', query };
  if (text === '*') return { ...bare, path: text };
  if (!rest.startsWith('/')) return scheme === '' ? undefined : bare;
  const [, authority = '', path = rest] = (scheme === '' ? null : /^\/\/([^/]*)(.*)$/s.exec(rest)) ?? [];
  const at = authority.lastIndexOf('@');
  const [user, host] = [authority.slice(0, Math.max(at, 0)), authority.slice(at + 1)];
  if (!isHost(host) || BAD_USER.test(user) || BAD_ESCAPE.test(user) || BAD_ESCAPE.test(path)) return undefined;
  return { ...bare, hasUser: at >= 0, host, path };
}

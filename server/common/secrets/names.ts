/** Tells from a name whether its value is a secret. */

const ALWAYS = "PASS(?:WORD|WD|PHRASE)|SECRET|(?:API|ACCESS|PRIVATE|SECRET)_?(?:KEY|TOKEN)|(?:^|_)PASS|_PWD";
const SECRET_WORD = new RegExp(`(?:${ALWAYS})(?:_|\\d*$)`);
const ENDS_IN_SECRET_WORD = new RegExp(`(?:${ALWAYS})\\d*$`);
/** These also name ordinary settings, such as SORT_KEY and EOS_TOKEN, so the value has a say. */
const AMBIGUOUS_WORD = /(?:^|_)(?:KEYS?|AUTH|AUTHORIZATION|CREDENTIALS?|PAT|COOKIE|WEBHOOK)(?:_|\d*$)|TOKEN(?:_|\d*$)/;
const ABOUT_A_SECRET =
  /PUBLIC|_(?:FILE|PATH|DIR|NAME|ID|USER|USERNAME|EMAIL|HOST|DOMAIN|SOCK|TYPE|MODE|METHOD|HEADER|PREFIX|LENGTH|TTL|REGION|VERSION|PROVIDER|ENABLED)$/;
const PLAIN_URL = /^\w+:\/\//;
const PATH = /^(?:~|\.{0,2}|[A-Za-z]:)[/\\][\w .@~/\\-]*$/;
const SWITCH = /^(?:true|false|yes|no|on|off|none|null|[01])$/i;
const PASSWORD_IN_VALUE =
  /:\/\/[^\s:/@]*:([^\s/]+)@|(?:^|[;?&\s])(?:password|pwd|token|api_?key|AccountKey|SharedAccessKey|sig)=([^\s;&]+)/gi;

/** The secrets in an environment variable: its whole value, or the password in an address that it holds. */
export function secretsInVariable(name: string, value: string): string[] {
  const inner = [...value.matchAll(PASSWORD_IN_VALUE)].map((match) => match[1] ?? match[2]);
  return isSecret(name.toUpperCase(), value.trim()) ? [value.trim(), ...inner] : inner;
}

function isSecret(name: string, value: string): boolean {
  if (ABOUT_A_SECRET.test(name) || SWITCH.test(value) || value === "") return false;
  if (ENDS_IN_SECRET_WORD.test(name)) return true;
  if (PATH.test(value) || (PLAIN_URL.test(value) && !name.includes("WEBHOOK"))) return false;
  if (!SECRET_WORD.test(name) && !AMBIGUOUS_WORD.test(name)) return false;
  return value.length >= 16 || (value.length >= 8 && /\d/.test(value));
}

/** For a variable in code, where `key`, `token` and a bare `secret` often hold something else. */
export function isSecretVariableName(name: string): boolean {
  const upper = name.toUpperCase();
  return ENDS_IN_SECRET_WORD.test(upper) && !/^SECRET$|(?:^|_)(?:PASS|PWD)\d*$/.test(upper);
}

/** How sure the run is that a variable holds a secret, apart from what its name says. */
export type Suspicion = 'ambient' | 'dotenv' | 'handed-on'

export interface SecretValue {
  text: string
  /** A password that is also a word is a secret only after this: `DB_PASSWORD=inventory`, but not `class inventory`. */
  after?: RegExp
}

const SECRET_NAME =
  /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?)\d*(?:_|$)|(?:^|_)(?:PAT|PASS|AUTH|AUTHORIZATION|COOKIE|JWT|KEYS|SECRETS)\d*(?:_|$)|_PWD$/i
const SETTING_NAME =
  /(?:^|_)(?:MODEL|DEPLOYMENT|REGION|ENV|LEVEL|HOST|PORT|LANG|TZ|VERSION|NAME|USER|FILE|PATH|DIR|SOCK|TYPE|MODE|PROVIDER)$/i
const ISSUED_TOKEN =
  /^(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|npm_(?!config)|hf_|AIza|AKIA)[\w-]{16,}$/
/** What examples and local services use. Everybody knows them, so they keep nothing secret. */
const PLACEHOLDER_WORD =
  /^(?:postgres(?:ql)?|mysql|mariadb|redis|mongo(?:db)?|minio(?:admin)?|root|admin|guest|user|pass(?:word)?|secret|token|key|api|change(?:me|it)?|me|example|sample|dummy|fake|placeholder|default|test(?:ing)?|dev(?:elopment)?|local(?:host)?|none|null|empty|true|false|not?|needed|required|your|my|here|ollama|x+|[01]|)$/i
const WORD = /^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|\d{1,10}|[A-Za-z]{0,10}\d{1,4}[A-Za-z]?|)$/
const UNSPEAKABLE = /[b-df-hj-np-tv-xz]{6}/i
const PATH = /^(?:[~.]{1,2}\/|\/(?:[a-z]{2,12}|Users|Volumes|Library)(?:\/|$))/
const URL_START = /^[a-z][a-z\d+.:-]{0,30}:\/\//i
const LOGIN_IN_URL = /(?:^(?=[^\s/@:]+:[^\s/])|:\/\/)([^\s/@:]{0,200})(?::(\S{1,2000}))?@/g
const NAMED_PART = /([\w-]{2,60})["']?(?:=|: ?)["']?(?:Bearer |Basic )?([^\s"'&;,]+)/g
const SHORTEST = 8
const LONGEST_WORD = 15

/** Whether it reads as words and small numbers, as `gpt-4o-mini` does and a generated key does not. */
export function readsAsWords(text: string): boolean {
  return text.split(/[^A-Za-z\d]/).every((piece) => WORD.test(piece) && !UNSPEAKABLE.test(piece))
}

/** The secrets in one variable: its whole value, or parts of it such as the password in a URL. */
export function secretsOf(name: string, given: string, suspicion: Suspicion): SecretValue[] {
  const value = given.trim()
  const named = SECRET_NAME.test(name) && !SETTING_NAME.test(name)
  const suspect = named || suspicion !== 'ambient'
  const inside = [...loginsIn(value), ...(suspect || URL_START.test(value) ? namedPartsOf(value) : [])]
  if (PATH.test(value) || !(suspect || ISSUED_TOKEN.test(value))) return inside
  const tokens = (value.match(/[\w+=-]{20,}/g) ?? []).filter((text) => !readsAsWords(text)).map((text) => ({ text }))
  if (URL_START.test(value)) return [...inside, ...tokens]
  if (!named && isOrdinary(name, value, suspicion)) return inside
  // A diff puts a sign before each line of a private key.
  const lines = value.split(/\r?\n|\\n/).filter((line) => line.length > LONGEST_WORD && !readsAsWords(line))
  return [...password(value, afterName(name)), ...inside, ...tokens, ...lines.map((text) => ({ text: text.trim() }))]
}

function isOrdinary(name: string, value: string, suspicion: Suspicion): boolean {
  if (value.length < SHORTEST || SETTING_NAME.test(name)) return true
  if (ISSUED_TOKEN.test(value) || !readsAsWords(value)) return false
  return suspicion === 'dotenv' || value.length <= LONGEST_WORD || /^-|\s/.test(value)
}

function password(text: string, after: RegExp): SecretValue[] {
  if (text.split(/[\s_-]/).every((word) => PLACEHOLDER_WORD.test(word))) return []
  const isWord = text.length <= LONGEST_WORD && /^(?:[a-z_]+|\d+)$/i.test(text) && readsAsWords(text)
  return [text.length < SHORTEST || isWord ? { text, after } : { text }]
}

function afterName(name: string): RegExp {
  return new RegExp(`${name.replace(/\W/g, '\\$&')}[\\\\"']{0,4} ?[=:] ?[\\\\"']{0,4}$`)
}

function loginsIn(value: string): SecretValue[] {
  if (!value.includes('@')) return []
  return [...value.matchAll(LOGIN_IN_URL)].flatMap(([, user = '', given]) => {
    // With no password, the user can be a token.
    if (given === undefined) return user.length > LONGEST_WORD && !readsAsWords(user) ? [{ text: user }] : []
    const after = new RegExp(`(?:^|\\W)${user.replace(/\W/g, '\\$&') || '\\/'}:$`)
    return [given, percentDecoded(given)].flatMap((text) => password(text, after))
  })
}

/** As in `?api_key=…`, `Server=db;Password=…` and `{"token": "…"}`. */
function namedPartsOf(value: string): SecretValue[] {
  return [...value.replaceAll('?', ' ').replace(/:\/\//g, ' ').matchAll(NAMED_PART)].flatMap(
    ([, name = '', text = '']) =>
      SECRET_NAME.test(name.replaceAll('-', '_')) || /^(?:sig|pwd)$/i.test(name) ? password(text, afterName(name)) : [],
  )
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

const LONGEST_PLACEHOLDER = 200
const COMMENT_START = /^(?:\{?\/\*+|\/\/+|#+|<!--|--|;+|%+|'|"""|\(\*|\*|REM )/
/** Leaves out `#include`, `'text'`, `*pointer` and their like. */
const SURE_COMMENT = /^(?:\{?\/\*|\/\/|<!--|(?:#+|--|;+|%+) )/
const COMMENT_END = /(?:\*\/\}?|-->|\*\)|""")$/
const DOTS = /\.{3}(?![\w$[({])|…/
const ONLY_DOTS = /^(?:[[(<"] ?(?:\.{3,}|…) ?[\])>"](?:: .*)?|\.{2,}|…+|⋮|\. \. \.)[,;]?$/
/** Dots where a value or an item belongs, and the syntax that has them there. */
const DOTS_IN_CODE = /(?:^|[\s>,([{=])(?:\.{3}|…)(?:$|[\s<,;)\]}])/
const REAL_DOTS =
  /"[^"]*"|'[^']*'|`[^`]*`|\w\[.*|\b(?:catch|function|Field|Query|Body) ?\(.*|\b(?:fmt|format), \.{3}|^\.{3} {2}/g
const WRAPPED_WIDTH = 60
const MOST_HINT_WORDS = 8
const STANDS_IN =
  /\b(?:rest|remaining|remainder|existing|unchanged|unmodified|untouched|same|previous|original|other|omitted|elided|truncated|snip|etc|more|ditto|as (?:above|before|is)|so on|everything else)\b|\b(?:goes|go|code|logic|implementation|steps) here$/i
const PHRASES = [
  /^(?:the )?(?:rest|remainder) of\b/i,
  /^(?:all |the )?(?:existing|remaining|previous|original|other|unchanged|old|your) (?:\w+ ){0,2}(?:code|logic|implementation|body|content|config|(?:line|method|function|import|field|item|case|test|route|rule|style|step|key|setting|option)s|entries)(?: (?:goes |go )?here| above| below| follows?| continues)?$/i,
  /^(?:[\w(),]+ ){0,5}(?:unchanged|unmodified|untouched|omitted|elided|(?:the )?same as (?:before|above)|(?:remains?|stays?) the same|as before|as is)(?: here| below| above| for brevity)?$/i,
  /^(?:keep|leave) (?:the )?(?:existing|rest|remaining|original)\b|\bfor brevity$|^no changes?(?: (?:here|below|above|needed))?$|^snip$/i,
]

/**
 * How much a line reads like a placeholder, most first. `sure` can be nothing else; `dots` is an ellipsis that stands
 * alone or leads a comment; `phrase` is a stock comment without one; `hint` is a short comment that starts or ends like
 * one, and `remark` a long one; `inline` is code or prose that holds dots or a stock phrase.
 */
export type Wording = 'sure' | 'dots' | 'phrase' | 'hint' | 'remark' | 'inline'

export function wordingOf(line: string, markdown: boolean): Wording | undefined {
  const text = line.trim()
  if (text.length > LONGEST_PLACEHOLDER) return undefined
  if (ONLY_DOTS.test(text)) return 'dots'
  const inner = text.replace(COMMENT_START, '').replace(COMMENT_END, '').trim()
  if (ONLY_DOTS.test(inner)) return 'dots'
  const words = inner.replace(/\.{3}|…/g, ' ').replace(/^(?:TODO:?|[\s[(<*=-])+|[\s\])>.*=-]+$/g, '')
  const phrase = PHRASES.some((pattern) => pattern.test(words))
  const dotted = DOTS.test(inner)
  const standsIn = phrase || STANDS_IN.test(words)
  if (COMMENT_START.test(text) && (dotted || !markdown || text.startsWith('<'))) {
    const leads = /^(?:\.{3}|…)/.test(inner)
    if (phrase) return dotted || leads ? 'sure' : 'phrase'
    if (leads || (dotted && standsIn)) return 'dots'
    if (!SURE_COMMENT.test(text) || !(dotted || STANDS_IN.test(outerWords(words)))) return undefined
    return words.split(' ').length > MOST_HINT_WORDS ? 'remark' : 'hint'
  }
  const aside = !/[,'"=]/.test(words) && /^(?:[[(<]|\.{3} |…)/.test(text)
  if (dotted && (aside ? standsIn : phrase)) return 'dots'
  if (aside && phrase && (words.includes(' ') || text.startsWith('('))) return 'phrase'
  return wordingInCode(text) ?? ((dotted ? standsIn : phrase && words.split(' ').length > 2) ? 'inline' : undefined)
}

export function isComment(line: string): boolean {
  return /^\s*(?:\/\/|# |\/?\* |-- )/.test(line)
}

/** Whether a comment's sentence runs on into the next line, as prose does that is wrapped at a margin. */
export function runsOn(line = '', next = ''): boolean {
  return line.length >= WRAPPED_WIDTH && isComment(line) && isComment(next) && !/[.!?:…]$/.test(line.trimEnd())
}

/** In the middle of a sentence, "rest" or "same" is an ordinary word. */
function outerWords(text: string): string {
  const words = text.split(' ')
  return [...words.slice(0, 2), ...words.slice(2).slice(-2)].join(' ')
}

/** `function total() { ... }`, or code that ends in such a comment. */
function wordingInCode(text: string): Wording | undefined {
  if (/\{ ?(?:\.{3}|…) ?\}[,;)]*$|: \.{3}$/.test(text)) return 'dots'
  const comment = /(?:\/\*.*\*\/|<!--.*-->| (?:\/\/|#) .*)/.exec(text)?.[0]
  const wording = comment === undefined || comment.trim() === text ? undefined : wordingOf(comment, false)
  if (wording === 'sure' || wording === 'dots' || (wording && /^(?:pass|\.{3}) /.test(text))) return 'dots'
  return wording === 'phrase' || DOTS_IN_CODE.test(text.replace(REAL_DOTS, 'x')) ? 'inline' : undefined
}

import { Refusal } from '../outcome.js'
import { isBlank, type HunkLine } from '../parse/section.js'

const LONGEST_PLACEHOLDER = 200
const COMMENT_START = /^(?:\{?\/\*+|\/\/+|#+|<!--|--|;+|%+|'|"""|\(\*|\*|REM )/
const COMMENT_END = /(?:\*\/\}?|-->|\*\)|""")$/
const DOTS = /\.{3}(?![\w$[({])|…/
const ONLY_DOTS = /^[[(<]?(?:\.{3,}|…|\. \. \.)[\])>]?[,;]?$/
const STANDS_IN =
  /\b(?:rest|remaining|remainder|existing|unchanged|unmodified|same|previous|original|other|omitted|truncated|snip|etc|more|as before|as is|so on)\b/i
const PHRASES = [
  /^(?:the )?(?:rest|remainder) of\b/i,
  /^(?:all |the )?(?:existing|remaining|previous|original|other|unchanged|old|your) (?:\w+ ){0,2}(?:code|logic|implementation|content|lines|methods|functions|imports|fields|items|entries|cases|tests|body|config|routes|rules|styles)(?: (?:goes |go )?here| above| below| follows?| continues)?$/i,
  /^(?:[\w()]+ ){0,5}(?:unchanged|unmodified|omitted|(?:the )?same as (?:before|above)|(?:remains?|stays?) the same|as before|as is)(?: here| below| above| for brevity)?$/i,
  /^(?:keep|leave) (?:the )?(?:existing|rest|remaining|original)\b|\bfor brevity$|^no changes?(?: (?:here|below|above|needed))?$|^snip$/i,
]

/** `sure` can be nothing else. `likely` and `dots` are placeholders only where real lines go missing. */
type Likeness = 'sure' | 'likely' | 'dots'

function likeness(line: string): Likeness | undefined {
  const text = line.trim()
  if (text.length > LONGEST_PLACEHOLDER) return undefined
  if (ONLY_DOTS.test(text)) return 'dots'
  const comment = COMMENT_START.test(text)
  if (!comment && !/^(?:[[(<]|\.{3} |…)/.test(text) && !/^[\w ]+(?:\.{3}|…)$/.test(text)) return inlineLikeness(text)
  const inner = text.replace(COMMENT_START, '').replace(COMMENT_END, '').trim()
  if (ONLY_DOTS.test(inner)) return 'likely'
  const dotted = DOTS.test(inner) || (comment && inner.startsWith('...'))
  const words = inner.replace(/\.{3}|…/g, ' ').replace(/^(?:TODO:?|[\s[(<-])+|[\s\])>.-]+$/g, '')
  const phrase = PHRASES.some((pattern) => pattern.test(words))
  if (dotted && phrase && comment) return 'sure'
  if (!comment && /[,'"=]/.test(words)) return inlineLikeness(text)
  return (phrase && (comment || dotted || words.includes(' '))) ||
    (dotted && (STANDS_IN.test(words) || /^(?:\.{3}|…)/.test(inner)))
    ? 'likely'
    : undefined
}

/** `function total() { ... }`, or code that ends in such a comment. */
function inlineLikeness(text: string): Likeness | undefined {
  if (/\{ ?(?:\.{3}|…) ?\}[,;)]*$/.test(text)) return 'likely'
  if (/: \.{3}$/.test(text)) return 'dots'
  const comment = /(?:\/\*.*\*\/|<!--.*-->| (?:\/\/|#) .*)/.exec(text)?.[0]
  return comment !== undefined &&
    comment.trim() !== text &&
    (DOTS.test(comment) || /^(?:pass|\.{3}) /.test(text)) &&
    likeness(comment)
    ? 'likely'
    : undefined
}

function isRealCode(text: string): boolean {
  return !isBlank(text) && !/^\s*(?:pass$|raise NotImplementedError)/.test(text) && likeness(text) === undefined
}

/** Refuses "... rest unchanged ..." in the new text, which would take the place of the lines that it stands for. */
export function refusePlaceholder(lines: readonly HunkLine[], path: string): void {
  const suspects = lines.filter(({ sign, text }) => sign === '+' && likeness(text))
  if (suspects.length === 0) return
  const trimmed = (sign: string): string[] => lines.filter((line) => line.sign === sign).map(({ text }) => text.trim())
  const [removed, added] = [new Set(trimmed('-')), new Set(trimmed('+'))]
  const prose = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i.test(path)
  const lost = [...removed].filter(
    (text) => !added.has(text) && isRealCode(text) && (prose || !/^(?:\/\/|# |\/?\* |-- )/.test(text)),
  )
  const placeholder = suspects.find(({ text }) => {
    if (removed.has(text.trim())) return false
    const kind = likeness(text)
    if (kind === 'sure' && !prose) return true
    return lost.length > 0 && !(kind === 'dots' && path.endsWith('.pyi'))
  })
  if (!placeholder) return
  throw new Refusal(
    'placeholder',
    `The line ${JSON.stringify(placeholder.text.trim())} stands in for real code. Write out every line that must stay, or edit only the lines that change.`,
  )
}

import { indentOf, type Line } from './pages.js'

const CODE_DIRECTIVES = 'code|code-block|sourcecode|parsed-literal|doctest|test\\w+|math|raw|productionlist|graphviz'
const CODE_DIRECTIVE = new RegExp(`^ *\\.\\. +(?:${CODE_DIRECTIVES})::`, 'i')
const DIRECTIVE = /^( *)\.\. +[\w:-]+:: */
/** Two dots open a comment or a link's target, unless a footnote's label follows. */
const COMMENT = /^ *\.\.(?:$| +[^\s[.])/
const OPTION = /^ +:[\w-]+:(?: |$)/
const ADORNMENT = /^([=~^"'`#*+-])\1{3,}$/
const BULLET = /^ *(?:[-*+]|(?:\d+|#)\.) +/

/** Blanks reStructuredText's code and comments, and leaves its headings and notes as plain text has them. */
export function withoutRest(lines: readonly Line[]): Line[] {
  /** What is indented further than this is hidden. */
  let margin = Infinity
  let inOptions = false
  return lines.map((line, index) => {
    const { text } = line
    const shown = (words: string): Line => ({ ...line, text: words })
    inOptions &&= OPTION.test(text)
    if (text === '' || inOptions || indentOf(text) > margin) return shown('')
    margin = Infinity
    inOptions = DIRECTIVE.test(text)
    if (inOptions && !CODE_DIRECTIVE.test(text)) return shown(text.replace(DIRECTIVE, '$1   '))
    if (inOptions || COMMENT.test(text)) {
      margin = indentOf(text)
      return shown('')
    }
    if (text.endsWith('::') && lines[index + 1]?.text === '') {
      margin = BULLET.exec(text)?.[0].length ?? indentOf(text)
      return shown(text.replace(/(?:^| )::$|:$/, '').trimEnd())
    }
    return ADORNMENT.test(text) ? shown(plainAdornment(lines, index)) : line
  })
}

/** A heading may be underlined, and overlined, with any mark. Tildes and backticks would otherwise open a fence. */
function plainAdornment(lines: readonly Line[], index: number): string {
  const [above = '', text = '', below = '', next] = [-1, 0, 1, 2].map((step) => lines[index + step]?.text)
  if (above === '') return below !== '' && next === text ? '' : text
  return /^\w.*[^:]$/.test(above) && above.length <= text.length ? '-'.repeat(text.length) : text
}

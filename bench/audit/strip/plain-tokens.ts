import { builtinsOf } from './builtins.js'
import type { Tokens } from './tokens.js'

const HASH_COMMENTS =
  /(?:\.(?:sh|bash|zsh|rb|pl|r|ps1|psm1|ya?ml|toml|tf|exs?|jl|nix|php|cfg|ini|mk|cmake)|(?:^|\/)[^./]+)$/i
const DASH_COMMENTS = /\.(?:sql|lua|hs|elm|ad[bs])$/i
const SEMICOLON_COMMENTS = /\.(?:clj[sc]?|lisp|el|scm|asm|ini)$/i

const BLOCK = String.raw`(?<![\w/*.])\/\*[^]*?(?:\*\/|$)|<!--[^]*?(?:-->|$)|<#[^]*?(?:#>|$)|\{#\s[^]*?(?:#\}|$)`
const STRING = String.raw`"""[^]*?(?:"""|$)|"(?:[^"\\\n]|\\.){0,2000}"|(?<!\w)'(?:[^'\\\n]|\\.){0,2000}'`
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`
const INTERPOLATED = /(?<=\$\{?|#\{|\\\()[A-Za-z_]\w*/g

/** Splits a file without a grammar into comments, strings and names, by the marks that most languages share. */
export function plainTokens(file: string, source: string, echoes: (text: string) => boolean): Tokens {
  const openers = [
    '//',
    HASH_COMMENTS.test(file) && '#',
    DASH_COMMENTS.test(file) && '--',
    SEMICOLON_COMMENTS.test(file) && ';',
  ]
  const line = String.raw`(?<![^\s;{}])(?:${openers.filter(Boolean).join('|')})[^\n]*|(?<![^\n])[ \t]*[#;%'-]+ *@spec\b[^\n]*`
  const pattern = new RegExp(`(?<comment>${BLOCK}|${line})|(?<string>${STRING})|${NAME}`, 'gu')
  const builtins = builtinsOf(undefined)
  const tokens: Tokens = { builtins, uses: [], comments: [], strings: [], tests: [] }
  const use = (name: string, start: number): void => {
    if (!echoes(name) || builtins.globals.has(name.toLowerCase())) return
    tokens.uses.push({
      name,
      start,
      end: start + name.length,
      role: 'variable',
      declared: true,
      fixed: false,
      called: false,
    })
  }
  for (const { 0: text, index: start, groups } of source.matchAll(pattern)) {
    const span = { start, end: start + text.length }
    if (groups?.['comment'] || (text.startsWith('"""') && text.includes('@spec')))
      tokens.comments.push({ ...span, docstring: false })
    else if (groups?.['string']) {
      tokens.strings.push(span)
      for (const { 0: name, index } of text.startsWith('"') ? text.matchAll(INTERPOLATED) : []) use(name, start + index)
    } else use(text, start)
  }
  return tokens
}

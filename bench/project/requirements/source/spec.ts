import { extname } from 'node:path'

export const specFormats = ['markdown', 'text', 'json', 'yaml'] as const
export type SpecFormat = (typeof specFormats)[number]

export interface Spec {
  /** The file's name or path. Its extension hints at the format, and errors name it. */
  name: string
  /** With LF line ends. */
  text: string
  /** Where it lies, when it is a file. */
  path?: string
}

const RFC_LAYOUT = /^(?:Request for Comments: +\d|Internet-Draft {2})| {3}\[Page [\divx]+\]$/m
const MARKDOWN_MARKS = /^(?:#{1,6} +\S|```)/m
const DSL_KEY = /^(?:metadata|sections|invariants|instructions|acceptance_criteria): *$/m

/** The extension decides, unless the content plainly says otherwise: RFCs get saved as `.md`, and prose as `.yml`. */
export function formatOf({ name, text }: Spec): SpecFormat {
  const extension = extname(name).toLowerCase()
  if (extension === '.json') return 'json'
  if (/^\.ya?ml$/.test(extension) && (opensLikeYaml(text) || text.startsWith('```'))) return 'yaml'
  if (extension === '.rst' || RFC_LAYOUT.test(text)) return 'text'
  if (/^\.(?:md|mdx|markdown)$/.test(extension) || isHtmlPage(text)) return 'markdown'
  if (/^\{\s*"/.test(text.trimStart())) return 'json'
  if (opensLikeYaml(text) && DSL_KEY.test(text)) return 'yaml'
  return MARKDOWN_MARKS.test(text) ? 'markdown' : 'text'
}

export function isStructured(format: SpecFormat): format is 'json' | 'yaml' {
  return format === 'json' || format === 'yaml'
}

/** A page counts as Markdown, which may hold any HTML. */
export function isHtmlPage(text: string): boolean {
  return /^\s*<(?:!doctype html|html)\b/i.test(text)
}

function opensLikeYaml(text: string): boolean {
  const first = /^ *[^\s#].*/m.exec(text)?.[0].trim() ?? ''
  return /^(?:[-{[%]|["']?[\w$. -]{1,80}["']?:(?: |$))/.test(first)
}

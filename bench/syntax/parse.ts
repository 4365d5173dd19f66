import { createRequire } from 'node:module'
import { setFlagsFromString } from 'node:v8'
import type * as TreeSitter from 'web-tree-sitter'
import type { Language } from './language.js'

export type SyntaxNode = TreeSitter.Node

/** Valid only inside the callback that receives it: return plain data, never nodes. */
export interface SyntaxTree {
  language: Language
  source: string
  root: SyntaxNode
}

/** Parses `source`, hands the tree to `read`, and frees it. `read` must be synchronous. */
export type Parse = <Result>(source: string, read: (tree: SyntaxTree) => Result) => Result

let runtime: Promise<typeof TreeSitter> | undefined
let afterRuntime = (): void => {}
const parsers = new Map<Language, Promise<Parse>>()

/**
 * V8 takes longer to optimise a grammar's huge lexer than that ever saves; the parser's runtime is still optimised.
 * This holds for all WebAssembly that the process loads later, so only a command may ask for it, and never a library.
 */
export function leaveGrammarsUnoptimised(): void {
  afterRuntime = () => setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up')
}

/** Loads a grammar, once, for synchronous parsing. */
export function parserFor(language: Language): Promise<Parse> {
  const parser = parsers.get(language) ?? loadParser(language)
  parsers.set(language, parser)
  return parser
}

export async function withTree<Result>(
  language: Language,
  source: string,
  read: (tree: SyntaxTree) => Result,
): Promise<Result> {
  return (await parserFor(language))(source, read)
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = await import('web-tree-sitter')
  await treeSitter.Parser.init()
  afterRuntime()
  return treeSitter
}

async function loadParser(language: Language): Promise<Parse> {
  const treeSitter = await (runtime ??= loadRuntime())
  const wasm = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`)
  const parser = new treeSitter.Parser().setLanguage(await treeSitter.Language.load(wasm))
  return (source, read) => {
    const tree = parser.parse(source)
    if (!tree) throw new Error(`The ${language} parser gave no tree.`)
    try {
      return read({ language, source, root: tree.rootNode })
    } finally {
      tree.delete()
    }
  }
}

import { sum } from '../../stats/index.js'
import { languageOf, spliced, withTree, type Span, type Splice } from '../../syntax/index.js'
import { ID } from '../../project/index.js'
import type { Lines } from '../inventory/regions.js'
import type { Stripping } from '../result.js'
import { idHider, type IdHider } from './id-hider.js'
import { plainTokens } from './plain-tokens.js'
import { planRenaming, type Renaming } from './renaming.js'
import { overlapTest, type Tokens } from './tokens.js'
import { treeTokens } from './tree-tokens.js'
import { echoTest } from './vocabulary.js'

export interface SourceFile {
  file: string
  source: string
  /** In order, and apart from one another. */
  regions: Lines[]
}

export interface StripOptions {
  text: string
  /** The IDs to remove wherever they stand. */
  ids: readonly string[]
  /** More words to treat as the requirement's. */
  words: readonly string[]
  /** The names of the project's files and folders, which tell its own imports from libraries. */
  modules: ReadonlySet<string>
}

export interface Excerpt extends Lines {
  file: string
  /** The real code, with tests blanked. */
  code: string
  /** What the B direction sees. */
  stripped: string
}

type Stripped = Stripping & { excerpts: Excerpt[] }
type Leak = Stripping['leaks'][number]

interface Rules {
  echoes: (text: string) => boolean
  idEdits: IdHider['editsIn']
}

interface ReadFile extends SourceFile {
  tokens: Tokens
}

/** Keeps the place of a removed line, and differs from a line that was blank before. */
const EMPTIED = ' '

const CITES = new RegExp(String.raw`@specs?\b|(?<![\w-])(?=[A-Z][\w-]{0,80}-\d{3})${ID}`)

/** Hides the requirement from its code. */
export async function strip(files: SourceFile[], options: StripOptions): Promise<Stripped> {
  const rules = rulesFor(options)
  const read = await Promise.all(files.map(async (file) => ({ ...file, tokens: await tokensOf(file, rules, options) })))
  const renaming = planRenaming(read)
  const results = read.map((file) => stripFile(file, rules, renaming))
  return {
    excerpts: results.flatMap(({ excerpts }) => excerpts),
    renamed: Object.fromEntries(renaming.names),
    commentsRemoved: sum(results.map(({ commentsRemoved }) => commentsRemoved)),
    leaks: [
      ...new Map(results.flatMap(({ leaks }) => leaks).map((leak) => [`${leak.kind} ${leak.text}`, leak])).values(),
    ],
    unparsed: files.filter(({ file }) => !languageOf(file)).map(({ file }) => file),
  }
}

function rulesFor({ text, ids, words }: StripOptions): Rules {
  const { mentions, editsIn } = idHider(ids)
  const repeats = echoTest([text, ...words])
  return { idEdits: editsIn, echoes: (code) => repeats(code) || mentions(code) }
}

async function tokensOf({ file, source }: SourceFile, { echoes }: Rules, { modules }: StripOptions): Promise<Tokens> {
  const language = languageOf(file)
  return language
    ? withTree(language, source, (tree) => treeTokens(tree, echoes, modules))
    : plainTokens(file, source, echoes)
}

function stripFile(
  { file, source, regions, tokens }: ReadFile,
  rules: Rules,
  renaming: Renaming,
): Omit<Stripped, 'renamed' | 'unparsed'> {
  const textOf = ({ start, end }: Span): string => source.slice(start, end)
  const blank = (span: Span, filler = ''): Splice => ({
    ...span,
    text: filler + `\n${EMPTIED}`.repeat(textOf(span).split('\n').length - 1),
  })
  const [inRegion, inTest] = [overlapTest(spansOf(source, regions)), overlapTest(tokens.tests)]
  const isShown = (span: Span): boolean => inRegion(span) && !inTest(span)
  const tests = tokens.tests.map((test) => blank(test))
  const comments = commentBlocks(tokens.comments, source)
    .filter((block) => block.some((comment) => CITES.test(textOf(comment)) || rules.echoes(textOf(comment))))
    .flat()
    .filter(isShown)
  const uses = tokens.uses.filter(isShown).map((use) => ({ use, edit: renaming.editFor(use, tokens) }))
  const edits = [
    ...tests,
    // A docstring may be all of its function's body.
    ...comments.map((comment) => blank(comment, comment.docstring ? '""' : ' ')),
    ...uses.flatMap(({ edit }) => edit ?? []),
    ...rules.idEdits(source, tokens),
  ]
  // Of two edits that start together, the longer wins.
  const [written, real, stripped] = [[], tests, edits].map((changes) =>
    spliced(
      source,
      changes.toSorted((a, b) => b.end - a.end),
    ).split('\n'),
  )
  const excerpts = regions.map((region) => {
    const cut = (lines: string[] = []): string[] => lines.slice(region.startLine - 1, region.endLine)
    return { file, ...region, code: cut(real).join('\n'), stripped: tidied(cut(stripped), cut(written)) }
  })
  const inComment = overlapTest(tokens.comments)
  const strings = tokens.strings.filter((span) => isShown(span) && !inComment(span))
  const leaks = (kind: Leak['kind'], texts: string[]): Leak[] =>
    texts.filter(rules.echoes).map((text) => ({ kind, text: text.trim(), file }))
  const kept = uses.filter(({ use, edit }) => !edit || edit.text.startsWith(`${use.name}:`)).map(({ use }) => use.name)
  return {
    excerpts,
    commentsRemoved: comments.length,
    leaks: [...leaks('string', strings.map(textOf)), ...leaks('name', kept), ...leaks('path', [file])],
  }
}

function spansOf(source: string, regions: Lines[]): Span[] {
  const starts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)]
  return regions.map(({ startLine, endLine }) => ({
    start: starts[startLine - 1] ?? 0,
    end: starts[endLine] ?? source.length,
  }))
}

/** Comments on adjoining lines are one thought, which stays or goes whole. */
function commentBlocks<Comment extends Span>(comments: Comment[], source: string): Comment[][] {
  const blocks: Comment[][] = []
  comments.forEach((comment, index) => {
    const previous = comments[index - 1]
    if (previous && /^\n?[ \t]*$/.test(source.slice(previous.end, comment.start))) blocks.at(-1)?.push(comment)
    else blocks.push([comment])
  })
  return blocks
}

/** Drops the lines that stripping emptied, and the indentation that all lines share. */
function tidied(lines: string[], original: string[]): string {
  const kept = lines.flatMap((line, index) =>
    line === original[index] ? [line] : line.trim() === '' ? [] : [line.trimEnd()],
  )
  const indent = kept.reduce(
    (least, line) => (line.trim() === '' ? least : Math.min(least, line.search(/\S/))),
    Infinity,
  )
  return kept
    .map((line) => line.slice(indent))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd()
}

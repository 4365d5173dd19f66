// Probes go into the source, not into the runtime. So they work under any runner, compiler or bundler, in child
// processes too, and no source map is needed.
import { languageOf, spliced, withTree, type Language, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'
import type { Dialect, Insertion, SiteKind, Visit } from './dialect.js'
import { javascript } from './javascript.js'
import { python } from './python.js'
import { LAYOUT, marksOf } from './shape.js'

/** A piece of code that runs as one: the module, a function's entry, a statement, or one side of a choice. */
export interface Site {
  kind: SiteKind
  /** Sites that always run together share one. The module's is 0. */
  probe: number
  line: number
  endLine: number
  start: number
  end: number
  /** Its own tokens, without the sites inside it, comments, types or layout. For searching: `(a,)` reads as `(a)`. */
  code: string
  /** The same with its structure. For comparing. */
  shape: string[]
  /** Where it stands in the shape of the site around it, such as before or after an `else`. */
  slot: number
}

export interface ProbeOptions {
  /** Tells this file's reports from those of the others. */
  index: number
  /** Where the runtime is. */
  folder: string
  /** A test file reports only that one of its tests starts. */
  isTest?: boolean
  /** Whether the function that starts at this offset also reports its arguments. */
  records?: (start: number) => boolean
  /** Leaves out the other probes, but for those of recorded functions. */
  only?: (probe: number) => boolean
}

export interface ProbedSource {
  sites: Site[]
  text: string
}

const DIALECTS: Partial<Record<Language, Dialect>> = { javascript, typescript: javascript, tsx: javascript, python }

export function canProbe(path: string): boolean {
  const language = languageOf(path)
  return language !== undefined && language in DIALECTS && !/\.d\.[cm]?ts$|\.pyi$/.test(path)
}

/** The source with probes in it. Undefined for another language, and for a file that does not parse. */
export async function withProbes(
  path: string,
  source: string,
  options: ProbeOptions,
): Promise<ProbedSource | undefined> {
  const language = languageOf(path)
  const dialect = language && DIALECTS[language]
  if (!language || !dialect || !canProbe(path)) return undefined
  return withTree(language, source, (tree) =>
    hasBrokenCode(tree.root, dialect) ? undefined : probe(tree, dialect, options),
  )
}

/** The grammar refuses a little valid TypeScript. Inside a type that does no harm. */
function hasBrokenCode(node: SyntaxNode, dialect: Dialect): boolean {
  if (!node.hasError || dialect.isInert({ node, type: node.type, field: null, parent: undefined })) return false
  return node.isError || node.isMissing || node.children.some((child) => hasBrokenCode(child, dialect))
}

function probe({ root, source, language }: SyntaxTree, dialect: Dialect, options: ProbeOptions): ProbedSource {
  const { index, folder, isTest = false, records = () => false, only = () => true } = options
  const name = dialect.nameFor(index)
  const module = siteAt(root, 'module', 0)
  const sites = [module]
  const insertions: Insertion[] = []
  let probes = 0

  const callFor = (visit: Visit, site: Site): string | undefined => {
    const isFunction = site.kind === 'function'
    // A test reports where it starts, as a number below zero.
    if (isTest) return isFunction && dialect.startsTest(visit) ? `${name}(${-1 - site.start})` : undefined
    if (isFunction && records(site.start)) return `${name}(${site.probe},${dialect.argumentsOf(visit.node)})`
    return only(site.probe) ? `${name}(${site.probe})` : undefined
  }
  const walk = (visit: Visit, outer: Site): void => {
    if (dialect.isInert(visit)) return
    const { node, type } = visit
    const placement = dialect.placementOf(visit, source)
    const site = placement ? siteAt(node, placement.kind, placement.insert ? ++probes : outer.probe) : outer
    if (placement) {
      sites.push(site)
      site.slot = outer.shape.length
      // A value leaves a gap. A statement or a definition may come and go without changing the code around it.
      if (site.kind !== 'statement' && !/_(?:definition|declaration)$/.test(type)) outer.shape.push('_')
    }
    const call = placement?.insert && callFor(visit, site)
    const { open, close } = (call && placement.insert?.(call)) || {}
    if (open) insertions.push(open)
    const children = type === 'string_content' ? [] : node.children
    if (children.length === 0 && !LAYOUT.test(type)) site.code += `${node.text} `
    const [before, after] = marksOf(visit, children.length === 0)
    site.shape.push(...before)
    for (const [at, child] of children.entries())
      walk({ node: child, type: child.type, field: node.fieldNameForChild(at), parent: visit }, site)
    site.shape.push(...after)
    if (close) insertions.push(close)
  }
  walk({ node: root, type: root.type, field: null, parent: undefined }, module)

  const prelude = dialect.prelude(root, { name, index, folder, isTyped: language !== 'javascript' })
  const all = prelude[0] < root.endIndex ? [prelude, ...insertions] : [...insertions, prelude]
  const splices = all.map(([at, text]) => ({ start: at, end: at, text }))
  return { sites, text: spliced(source, splices) }
}

function siteAt({ startIndex, endIndex, startPosition, endPosition }: SyntaxNode, kind: SiteKind, id: number): Site {
  const lines = { line: startPosition.row + 1, endLine: endPosition.row + 1 }
  return { kind, probe: id, ...lines, start: startIndex, end: endIndex, code: '', shape: [], slot: 0 }
}

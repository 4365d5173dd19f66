import { pathsImportedBy } from '../project/index.js'
import { identifiersIn, languageOf, rangeOf, withTree, functionsIn, type SyntaxNode } from '../syntax/index.js'
import { memoize } from '../text/index.js'
import { readSource, type Project } from './inventory/files.js'
import { holds, type Lines } from './inventory/regions.js'
import type { Place } from './result.js'

interface FileOutline {
  functions: Lines[]
  /** The constants and functions of the file and of its classes, by name. */
  declared: Map<string, Lines>
  uses: { name: string; startLine: number }[]
  imports: string[]
}

const LONGEST_HELPER = 30
const LONGEST_ENCLOSING = 200
/** A helper's helper's constant is the farthest that counts. */
const DEEPEST = 3
const DECLARES =
  /^(?:variable_declarator|assignment|\w*(?:function|method|field)_(?:declaration|definition|item)|(?:const|var)_spec|(?:const|static)_item|enum_(?:declaration|item)|preproc_(?:function_)?def|init_declarator)$/
const HOLDS_MEMBERS = /^(?:class_(?:declaration|definition)|impl_item|namespace_definition)$/
const WRAPS =
  /^(?:export_statement|decorated_definition|expression_statement|(?:lexical|variable|const|var|field)_declaration|declaration|var_spec_list)$/

/**
 * Returns a function that gives what some regions need to be understood: the function round a tagged statement, and
 * the constants and small helpers that they use, from their own file or one that it imports. An import is
 * followed only to the project's listed files, since one that git ignores may hold keys.
 */
export function contextFinder({ root, files }: Project): (regions: readonly Place[]) => Promise<Place[]> {
  const listed = new Set(files)
  const outlineOf = memoize((file) => readOutline(file, readSource(root, file)))
  const usedBy = async (place: Place): Promise<Place[]> => {
    const own = await outlineOf(place.file)
    if (!own) return []
    const names = new Set(
      own.uses.filter(({ startLine }) => holds(place, { startLine, endLine: startLine })).map(({ name }) => name),
    )
    const sources = await Promise.all(
      [place.file, ...own.imports.filter((file) => listed.has(file))].map(async (file) => ({
        file,
        outline: await outlineOf(file),
      })),
    )
    return [...names].flatMap((name) => {
      const source = sources.find(({ outline }) => outline?.declared.has(name))
      const lines = source?.outline?.declared.get(name)
      return source && lines && lengthOf(lines) <= LONGEST_HELPER ? [{ file: source.file, ...lines }] : []
    })
  }
  return async (regions) => {
    const found: Place[] = []
    const isNew = (place: Place): boolean =>
      ![...regions, ...found].some((known) => known.file === place.file && holds(known, place))
    for (const region of regions) {
      const around = (await outlineOf(region.file))?.functions.findLast((lines) => holds(lines, region))
      const place = around && { file: region.file, ...around }
      if (place && lengthOf(place) <= LONGEST_ENCLOSING && isNew(place)) found.push(place)
    }
    for (let depth = 0, users = [...regions]; depth < DEEPEST; depth++) {
      const known = found.length
      for (const place of (await Promise.all(users.map(usedBy))).flat()) if (isNew(place)) found.push(place)
      users = found.slice(known)
    }
    return found
  }
}

async function readOutline(file: string, source: string): Promise<FileOutline | null> {
  const language = languageOf(file)
  if (!language || source === '') return null
  return withTree(language, source, (tree) => ({
    functions: functionsIn(tree).map(({ startLine, endLine }) => ({ startLine, endLine })),
    declared: new Map(declarationsIn(tree.root)),
    uses: identifiersIn(tree).map(({ name, startLine }) => ({ name, startLine })),
    imports: pathsImportedBy(file, source),
  }))
}

function declarationsIn(parent: SyntaxNode, statement?: SyntaxNode): [string, Lines][] {
  return parent.namedChildren.flatMap((node): [string, Lines][] => {
    if (!node) return []
    const body = HOLDS_MEMBERS.test(node.type) ? node.childForFieldName('body') : null
    if (body) return declarationsIn(body)
    if (WRAPS.test(node.type)) return declarationsIn(node, statement ?? node)
    const name = DECLARES.test(node.type) ? nameOf(node) : undefined
    const { startLine, endLine } = rangeOf(statement ?? node)
    return name === undefined ? [] : [[name, { startLine, endLine }]]
  })
}

function nameOf(node: SyntaxNode): string | undefined {
  const named = ['name', 'left', 'property', 'declarator'].map((field) => node.childForFieldName(field)).find(Boolean)
  return named?.type.endsWith('identifier') ? named.text : named ? nameOf(named) : undefined
}

function lengthOf({ startLine, endLine }: Lines): number {
  return endLine - startLine + 1
}

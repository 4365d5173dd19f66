import { languageOf, parserFor } from '../../syntax/index.js'
import { languageFor, type ModuleSurface } from '../../project/index.js'
import { isSource } from '../source/scope.js'
import { textOf, type SourceFile } from '../source/snapshot.js'
import { complexityIn, type MeasuredFunction } from './complexity.js'
import { firstSyntaxError, withoutGrammarGaps } from './syntax-errors.js'

/** All that is read from one file's syntax. */
export interface FileAnalysis {
  path: string
  syntaxError: number | undefined
  functions: MeasuredFunction[]
  surface: ModuleSurface
}

export type Analyze = (files: readonly SourceFile[]) => Promise<FileAnalysis[]>

/** Parses each file once, so that the second tree costs only what differs from the first. */
export function analyzer(): Analyze {
  const known = new Map<string, Promise<FileAnalysis>>()
  const once = (file: SourceFile): Promise<FileAnalysis> => {
    const key = `${file.sha256} ${file.path}`
    const analysis = known.get(key) ?? analyze(file)
    known.set(key, analysis)
    return analysis
  }
  return (files) => Promise.all(files.filter(({ path }) => isSource(path)).map(once))
}

async function analyze(file: SourceFile): Promise<FileAnalysis> {
  const { path } = file
  const language = languageOf(path) ?? 'javascript'
  const surfaceOf = languageFor(path)?.surfaceOf
  if (!surfaceOf) throw new TypeError(`${path} is in no language that is measured.`)
  const parse = await parserFor(language)
  const read = (source: string): FileAnalysis =>
    parse(source, (tree) => ({
      path,
      syntaxError: firstSyntaxError(tree),
      functions: complexityIn(path, tree),
      surface: surfaceOf(path, tree.root),
    }))
  const source = textOf(file).replace(/\r\n?/g, '\n')
  const analysis = read(source)
  const mayBeValid = analysis.syntaxError !== undefined && language !== 'python'
  return mayBeValid ? read(withoutGrammarGaps(source)) : analysis
}

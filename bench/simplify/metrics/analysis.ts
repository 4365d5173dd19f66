import { languageOf, parserFor } from '../../syntax/index.js'
import { languageFor, type ModuleSurface } from '../../project/index.js'
import { textOf, type SourceFile } from '../source/snapshot.js'
import { complexityIn, type MeasuredFunction } from './complexity.js'
import { packagesImportedIn } from './packages.js'
import { firstSyntaxError, withoutGrammarGaps } from './syntax-errors.js'
import { wordCountsOf, type WordCounts } from './words.js'

/** All that is read from one file's syntax. */
export interface FileAnalysis extends WordCounts {
  path: string
  syntaxError: number | undefined
  functions: MeasuredFunction[]
  surface: ModuleSurface
  /** What it needs at run time, by any name that is not relative. */
  packages: string[]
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
  return (files) => Promise.all(files.filter(({ path }) => languageOf(path) !== undefined).map(once))
}

async function analyze(file: SourceFile): Promise<FileAnalysis> {
  const { path } = file
  const language = languageOf(path) ?? 'javascript'
  const surfaceOf = languageFor(path.replace(/\.pyi$/, '.py'))?.surfaceOf
  const parse = await parserFor(language)
  const read = (source: string): FileAnalysis =>
    parse(source, (tree) => ({
      path,
      // Macros defeat the grammar in much valid C.
      syntaxError: language === 'cpp' ? undefined : firstSyntaxError(tree),
      functions: complexityIn(path, tree),
      surface: surfaceOf?.(path, tree.root) ?? { locals: new Map(), exports: new Map(), stars: [] },
      packages: surfaceOf ? packagesImportedIn(tree) : [],
      ...wordCountsOf(tree),
    }))
  const source = textOf(file).replace(/\r\n?/g, '\n')
  const analysis = read(source)
  const mayBeValid = analysis.syntaxError !== undefined && /script|tsx/.test(language)
  return mayBeValid ? read(withoutGrammarGaps(source)) : analysis
}

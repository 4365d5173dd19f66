import type { SyntaxNode } from '../../syntax/index.js'
import type { ProjectTree } from '../tree.js'
import type { ModuleSurface } from './surface.js'

/** What every instrument knows of a programming language. Patterns for names are matched without the folder. */
export interface Language {
  extension: RegExp
  /** Names that only tests and their helpers have. */
  testName?: RegExp
  /** Names that tests mostly have, and product code sometimes. */
  likelyTestName?: RegExp
  /** Files that configure both the tests and other tools. Matched against the whole path. */
  toolConfig?: RegExp
  /** Whether a runner would find tests in this file. */
  holdsTests?: (path: string, text: string) => boolean
  /** Whether users get this file with the product, even if no product code imports it. */
  isShipped?: (path: string, tree: ProjectTree, holdsTests: (path: string) => boolean) => boolean
  imports?: {
    /** The modules that a file seems to import. It reads text, not syntax, so it may name too many. */
    specifiersIn: (text: string) => string[]
    /** The paths that an import in the file `from` could mean, the likeliest first. */
    pathsFor: (from: string, specifier: string) => string[]
  }
  /** What a module offers to others. `simplify` measures the languages that have this. */
  surfaceOf?: (path: string, root: SyntaxNode) => ModuleSurface
}

import { extname } from 'node:path'

/** C is read with the C++ grammar. */
export type Language = 'typescript' | 'tsx' | 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'cpp'

const EXTENSIONS: [Language, string][] = [
  ['typescript', '.ts .mts .cts'],
  ['tsx', '.tsx'],
  ['javascript', '.js .mjs .cjs .jsx'],
  ['python', '.py .pyi .pyw'],
  ['go', '.go'],
  ['rust', '.rs'],
  ['java', '.java'],
  ['cpp', '.c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ino'],
]

const byExtension = new Map(
  EXTENSIONS.flatMap(([language, extensions]) => extensions.split(' ').map((extension) => [extension, language])),
)

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extname(path).toLowerCase())
}

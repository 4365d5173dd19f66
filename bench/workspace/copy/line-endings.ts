// A repository stores a text file with LF, and its attributes can ask for CRLF in every checkout: `*.bat eol=crlf`.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { git } from '../git.js'
import { withScratch } from '../scratch.js'

/** Makes a stored file what a checkout has. */
export type CheckOut = (path: string, stored: Buffer) => Buffer

/** By the attributes of that commit. No filter runs, and the clone is only read. */
export async function lineEndingsAt(repo: string, commit: string, paths: readonly string[]): Promise<CheckOut> {
  const crlf = await crlfPaths(repo, commit, paths)
  return (path, stored) => withCrlf(stored, crlf.get(path))
}

/** Converts the files of that commit that lie in `root`, and returns the paths of those that it changed. */
export async function convertLineEndings(
  root: string,
  { repo, commit }: { repo: string; commit: string },
  paths: readonly string[],
): Promise<string[]> {
  return [...(await crlfPaths(repo, commit, paths))].flatMap(([path, text]) => {
    const place = join(root, path)
    const stored = readFileSync(place)
    const converted = withCrlf(stored, text)
    if (converted.equals(stored)) return []
    writeFileSync(place, converted)
    return path
  })
}

/** Each with its attribute `text`. */
async function crlfPaths(cwd: string, commit: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map()
  return withScratch('attributes', async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_ATTR_NOSYSTEM: '1' }
    const settings = ['fsmonitor=false', 'splitIndex=false', 'hooksPath=/dev/null', 'attributesFile=/dev/null']
    const quiet = settings.flatMap((setting) => ['-c', `core.${setting}`])
    const steps = [
      [...quiet, 'read-tree', commit],
      [...quiet, 'check-attr', '--cached', '--stdin', '-z', 'eol', 'text'],
    ]
    const listing = await git({ steps }, { cwd, env, stdin: paths.join('\0') })
    const found = listing.matchAll(/(?<![^\0])([^\0]+)\0eol\0crlf\0\1\0text\0(?!unset)(\w+)/g)
    return new Map([...found].map(([, path = '', text = '']) => [path, text]))
  })
}

function withCrlf(stored: Buffer, text: string | undefined): Buffer {
  // With `text=auto`, git leaves alone what is binary or has a CR already.
  if (text === undefined || (text === 'auto' && (stored.includes(0) || stored.includes('\r')))) return stored
  return Buffer.from(stored.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1')
}

import { rmSync, statSync } from 'node:fs'
import { basename, parse } from 'node:path'
import { sitesOfCase, withoutTests } from '../../../project/index.js'
import { spliced, type Splice } from '../../../syntax/index.js'
import { groupBy } from '../../../text/index.js'
import { resolveInside, type Copy } from '../../../workspace/index.js'
import type { PlacedTest, Survey } from './survey.js'

/** The new text of each changed file; undefined removes it. */
export type Changes = ReadonlyMap<string, string | undefined>

export interface PlacedSplice extends Splice {
  path: string
}

type Project = Pick<Survey, 'texts' | 'tests'>

const SNAPSHOT_ENTRY = /^exports\[`((?:[^`\\]|\\[^])*) \d+`\] = `(?:[^`\\]|\\[^])*`;\s*/gm

export function changesOf({ texts }: Project, splices: readonly PlacedSplice[]): Changes {
  const byFile = [...groupBy(splices, ({ path }) => path)]
  return new Map(byFile.map(([path, own]) => [path, spliced(texts.get(path) ?? '', own)]))
}

export function applyChanges(copy: Copy, changes: Changes): void {
  for (const [path, text] of changes) {
    const place = resolveInside(copy.root, path)
    const mode = statSync(place, { throwIfNoEntry: false })?.mode ?? 0
    if (text === undefined) rmSync(place, { force: true })
    else copy.write(path, text, { executable: (mode & 0o100) !== 0 })
  }
}

/** Takes tests out of their files, with their snapshots. A file with no test left goes too, unless something names it. */
export function removalOf({ texts, tests }: Project, removed: readonly PlacedTest[], command: string): Changes {
  const changes = new Map<string, string | undefined>()
  const byFile = groupBy(tests, ({ path }) => path)
  for (const [path, own] of groupBy(removed, (test) => test.path)) {
    const all = byFile.get(path) ?? []
    const isNeeded = (): boolean =>
      `${command} ${texts.get('package.json')}`.includes(basename(path)) ||
      [...byFile.keys()].some((other) => other !== path && importsOf(texts.get(other)).includes(parse(path).name))
    const goes = own.length === all.length && !isNeeded()
    changes.set(path, goes ? undefined : withoutTests(texts.get(path) ?? '', all, own))
    const snapshots = path.replace(/[^/]+$/, '__snapshots__/$&.snap')
    const isRemoved = (title: string): boolean => sitesOfCase(all, title).some((test) => own.includes(test))
    const left = texts
      .get(snapshots)
      ?.replace(SNAPSHOT_ENTRY, (entry, title: string) => (isRemoved(title) ? '' : entry))
    if (left !== texts.get(snapshots)) changes.set(snapshots, left?.includes('exports[') ? left : undefined)
  }
  return changes
}

function importsOf(text = ''): string {
  return text.match(/^(?:from|import) .*|require\(.*|\} from .*/gm)?.join('\n') ?? ''
}

/** A patch that makes these changes to HEAD, or that undoes them. */
export async function patchOf({ texts }: Project, changes: Changes, direction: 'make' | 'undo'): Promise<Buffer> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff')
  const patches = [...changes].map(([path, text]) => {
    const [from, to] = direction === 'make' ? [texts.get(path), text] : [text, texts.get(path)]
    const target = to === undefined ? '/dev/null' : `b/${path}`
    return createTwoFilesPatch(`a/${path}`, target, from ?? '', to ?? '', undefined, undefined, {
      headerOptions: FILE_HEADERS_ONLY,
    })
  })
  return Buffer.from(patches.join(''))
}

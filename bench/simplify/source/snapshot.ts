import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { decodeText } from '../../files/index.js'
import { compareText, sha256 } from '../../text/index.js'
import type { FileClass } from './scope.js'

export const sides = ['baseline', 'candidate'] as const
export type Side = (typeof sides)[number]
export type Pair<Value> = Record<Side, Value>

export interface SourceFile {
  path: string
  class: FileClass
  kind: 'file' | 'executable' | 'link'
  /** For a link, its target. */
  bytes: Buffer
  sha256: string
}

/** A tree, held in memory, where no check can change it. */
export interface Snapshot {
  /** The selected files, sorted by path. */
  files: readonly SourceFile[]
  /** Source that the scope excludes. It is read only to find code that was moved there. */
  excluded: readonly SourceFile[]
  fingerprint: string
}

export const changesSchema = z.object({
  added: z.array(z.string()),
  removed: z.array(z.string()),
  modified: z.array(z.string()),
})
export type Changes = z.infer<typeof changesSchema>

export function snapshotOf(all: readonly SourceFile[]): Snapshot {
  const sorted = all.toSorted((a, b) => compareText(a.path, b.path))
  const files = sorted.filter((file) => file.class !== 'excluded')
  const manifest = files.map((file) => [file.path, file.kind, file.bytes.length, file.sha256])
  return {
    files,
    excluded: sorted.filter((file) => file.class === 'excluded'),
    fingerprint: sha256(JSON.stringify(manifest)),
  }
}

export function filesOf({ files }: Snapshot, fileClass: FileClass): SourceFile[] {
  return files.filter((file) => file.class === fileClass)
}

export function textOf({ bytes }: SourceFile): string {
  return decodeText(bytes)
}

export function digestsOf(files: readonly SourceFile[]): Record<string, string> {
  return Object.fromEntries(files.map((file) => [file.path, file.sha256]))
}

export function changesBetween(before: Record<string, string>, after: Record<string, string>): Changes {
  return {
    added: Object.keys(after).filter((path) => !Object.hasOwn(before, path)),
    removed: Object.keys(before).filter((path) => !Object.hasOwn(after, path)),
    modified: Object.keys(before).filter((path) => Object.hasOwn(after, path) && before[path] !== after[path]),
  }
}

export function pathsOf({ added, removed, modified }: Changes): string[] {
  return [...added, ...removed, ...modified].toSorted(compareText)
}

/** Links come last, so that nothing is written through one. */
export function writeFiles(folder: string, files: readonly Pick<SourceFile, 'path' | 'kind' | 'bytes'>[]): void {
  for (const parent of new Set([folder, ...files.map(({ path }) => dirname(join(folder, path)))])) {
    mkdirSync(parent, { recursive: true })
  }
  for (const { path, kind, bytes } of files) {
    if (kind !== 'link') writeFileSync(join(folder, path), bytes, { mode: kind === 'executable' ? 0o755 : 0o644 })
  }
  for (const { path, kind, bytes } of files) if (kind === 'link') symlinkSync(bytes, join(folder, path))
}

import { lstatSync, readlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, namesIn } from '../../files/index.js'

/** A root file system on the host, which nothing writes to. */
export interface Image {
  /** From the bottom up. */
  folders: readonly string[]
  env: Readonly<Record<string, string>>
  /** Where the task's files are. No link is on the way. */
  workdir: string
}

const MOST_LINKS = 40

/** Whether the image has something at this path. */
export function imageHas({ folders }: Image, path: string): boolean {
  return topmost(folders, followInImage(folders, path)) !== undefined
}

/** Where a path leads inside an image. Its links mean the image's root, and must never be followed on the host. */
export function followInImage(folders: readonly string[], path: string): string {
  const left = path.split('/')
  let [reached, links] = ['/', 0]
  for (let name = left.shift(); name !== undefined; name = left.shift()) {
    const next = name === '..' ? dirname(reached) : join(reached, name)
    const target = attempt(() => readlinkSync(topmost(folders, next) ?? ''))
    if (target === undefined) reached = next
    else if (++links <= MOST_LINKS) {
      left.unshift(...target.split('/'))
      if (target.startsWith('/')) reached = '/'
    }
  }
  return reached
}

/** The commands on an image's PATH that start another file in `after` than they did `before`. */
export function programsReplaced(before: Image, after: Image): string[] {
  const onPath = (before.env['PATH'] ?? '').split(':')
  const stampOf = ({ folders }: Image, name: string): string | undefined => {
    const file = onPath.map((folder) => topmost(folders, followInImage(folders, join(folder, name)))).find(Boolean)
    const stats = attempt(() => lstatSync(file ?? ''))
    return stats && `${stats.size} ${stats.mtimeMs}`
  }
  const written = onPath.flatMap((folder) =>
    namesIn(join(after.folders.at(-1) ?? '', followInImage(after.folders, folder))),
  )
  return [...new Set(written)]
    .filter((name) => ![undefined, stampOf(after, name)].includes(stampOf(before, name)))
    .toSorted()
}

function topmost(folders: readonly string[], path: string): string | undefined {
  return folders.map((folder) => join(folder, path)).findLast((place) => attempt(() => lstatSync(place)))
}

import { copyFileSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { fileNameFor } from '../../text/words.js'
import type { Cell } from '../record.js'
import { runFiles } from './files.js'
import { storing } from './lines.js'

/** Writes a trial's files, and returns their paths inside the run's folder. */
export function writeAttachments(
  folder: string,
  { suite, task, arm, repeat }: Cell,
  files: Map<string, string>,
): string[] {
  const place = [runFiles.attachments, fileNameFor(suite), fileNameFor(task), `${fileNameFor(arm)}-${repeat}`].join('/')
  return storing(join(folder, place), () => {
    mkdirSync(join(folder, place), { recursive: true })
    return [...files].map(([name, content]) => {
      const path = `${place}/${fileNameFor(name)}`
      writeFileSync(join(folder, path), content)
      return path
    })
  })
}

/** Where an attachment lies. Records may come from anyone, so a path that leaves `runs/`, by a link too, finds nothing. */
export function findAttachment(folder: string, path: string): string | undefined {
  const file = join(folder, path)
  if (path.includes('\0') || !existsSync(file) || !statSync(file).isFile()) return undefined
  const real = realpathSync(file)
  return real.startsWith(join(realpathSync(folder), runFiles.attachments) + sep) ? real : undefined
}

export function copyAttachment(source: string, folder: string, path: string): void {
  const target = join(folder, path)
  storing(target, () => {
    mkdirSync(dirname(target), { recursive: true })
    copyFileSync(source, target)
  })
}

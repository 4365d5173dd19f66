import { copyFileSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { storing } from '../../files/index.js'
import { fileNameFor, secretRedactor } from '../../text/index.js'
import { compareRecords, type Cell, type TrialRecord } from '../record.js'
import { runFiles, trialFolder } from './files.js'

/** Writes a trial's files without their secrets, and returns their paths inside the run's folder. */
export function writeAttachments(folder: string, cell: Cell, files: Map<string, string>): string[] {
  const clean = secretRedactor()
  const place = trialFolder(cell)
  return storing(join(folder, place), () => {
    mkdirSync(join(folder, place), { recursive: true })
    return [...files].map(([name, content]) => {
      const path = `${place}/${fileNameFor(clean(name))}`
      writeFileSync(join(folder, path), clean(content))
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

export type AttachmentFinder = (record: TrialRecord, path: string) => string | undefined

/** Copies the records' attachments into one folder, and gives the records with the paths that they have there. */
export function gatherAttachments(
  records: readonly TrialRecord[],
  folder: string,
  find: AttachmentFinder,
): TrialRecord[] {
  const taken = new Set<string>()
  const gather = (record: TrialRecord, path: string): string[] => {
    const source = find(record, path)
    if (source === undefined) return []
    const inside = path.split('/').slice(1).map(fileNameFor)
    // Two runs of one plan name their trials' folders alike.
    const place = [
      runFiles.attachments,
      ...(taken.has(path) ? [fileNameFor(`run ${record.run}`)] : []),
      ...inside,
    ].join('/')
    taken.add(path)
    storing(join(folder, place), () => {
      mkdirSync(dirname(join(folder, place)), { recursive: true })
      copyFileSync(source, join(folder, place))
    })
    return [place]
  }
  return records
    .toSorted(compareRecords)
    .map((record) =>
      record.attachments
        ? { ...record, attachments: record.attachments.flatMap((path) => gather(record, path)) }
        : record,
    )
}

import type { TaskEntry } from '../definition.js'
import { proseLines } from '../lid/spec-file.js'

export type Task = Omit<TaskEntry, 'direct'>

const BOX = /^( *)(?:[-*+]|\d{1,4}[.)]) \[(.?)\]\*? */
const CITING_LINE =
  /(?:requirements?|reqs?\b\.?|requisitos?|validates|要件|需求)[*_ ]{0,3}[:：]?[*_ ]{0,3}(?:requirements? )?(\d.{0,600})/gi
const NUMBER = String.raw`\d+(?:\.\d+)*[a-z]?(?![\da-z])`
const NEXT_NUMBER = new RegExp(
  String.raw`(?:[ ,、;&]|and |requirements? |\([^()]{0,80}\))*(${NUMBER})(?: ?(?:[-–~〜]|to|through) ?(${NUMBER}))?`,
  'giy',
)
const LABELS =
  /(?<![\w-])(?:US ?-?(\d+[a-z]?)|([A-Z][A-Z-]{0,20}-)(\d+)([a-z]?)(?: ?(?:\.{2,3}|[–~〜-]|to|through) ?(?:\2)?(\d+))?)(?![\da-z])/g
const LONGEST_RANGE = 200

/** Each checkbox of a task list, with the lines under it up to the next checkbox. */
export function tasksIn(markdown: string, file: string): Task[] {
  const tasks: Task[] = []
  let open: Task | undefined
  for (const [index, line] of proseLines(markdown).entries()) {
    const box = BOX.exec(line)
    if (box) {
      const text = line.slice(box[0].length).trim()
      open = { file, startLine: index + 1, endLine: index + 1, done: /x/i.test(box[2] ?? ''), text }
      tasks.push(open)
    } else if (open && /^ +\S/.test(line)) {
      open.text += `\n${line.trim()}`
      open.endLine = index + 1
    } else if (line.trim() !== '') open = undefined
  }
  return tasks
}

/** The labels that a task cites: `_Requirements: 1.1-1.3, 2_`, `[US1]`, `FR-001`, `FR-004..FR-006`. */
export function labelsCitedBy({ text }: Task): Set<string> {
  const numbers = [...text.matchAll(CITING_LINE)].flatMap(([, list = '']) =>
    [...list.matchAll(NEXT_NUMBER)].flatMap(([, from = '', to]) => {
      const stem = from.replace(/[^.]*$/, '')
      if (to === undefined || (to.includes('.') && !to.startsWith(stem))) return [from, to ?? from]
      return range(from.slice(stem.length), to.replace(/.*\./, '')).map((number) => stem + number)
    }),
  )
  const labels = [...text.matchAll(LABELS)].flatMap(([whole, story, prefix, from = '', letter, to]) => {
    if (story !== undefined) return [`US${story}`, whole]
    return to === undefined ? [`${prefix}${from}${letter}`] : range(from, to).map((number) => `${prefix}${number}`)
  })
  return new Set([...numbers, ...labels])
}

function range(from: string, to: string): string[] {
  const length = Math.min(Math.max(Number(to) - Number(from) + 1, 1), LONGEST_RANGE)
  if (Number.isNaN(length)) return [from, to]
  return Array.from({ length }, (_, step) => String(Number(from) + step).padStart(from.length, '0'))
}

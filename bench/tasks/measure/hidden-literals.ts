import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, decodeText } from '../../files/index.js'
import { LARGEST_SCANNED_FILE } from '../../project/index.js'
import { quotePath } from '../../workspace/index.js'
import { benchPathsIn } from '../format/placeholders.js'
import { hiddenFilesOf } from '../informed.js'
import type { Workbench } from '../workbench.js'

/** Shorter ones are met by chance. */
const LITERAL = /"((?:[^"\\\n]|\\.){0,200})"|'((?:[^'\\\n]|\\.){0,200})'|(?<![\w.])(\d[\d.]{3,30})(?![\w.])/g
const SHORTEST_TEXT = 6
/** A module's name, a lone word and a round number are what anyone might write. */
const COMMONPLACE = /^(?:node:.*|\.{1,2}\/.*|[A-Za-z_]+|\d{1,2}\.?0+|1024|3600|86400)$/
const MOST_SHOWN = 10

function literalsIn(code: string): Set<string> {
  const found = [...code.matchAll(LITERAL)].flatMap(([, double, single, number]) => {
    const text = double ?? single ?? ''
    return number ?? (text.length >= SHORTEST_TEXT ? text : [])
  })
  return new Set(found.filter((literal) => !COMMONPLACE.test(literal)))
}

/** Literals that the diff adds outside `tests`, that the hidden tests hold, and that the agent was shown nowhere. */
export function hiddenLiterals({ task, template }: Workbench, diff: string, tests: readonly string[]): string[] {
  const headers = new Set(tests.map((path) => quotePath(`b/${path}`, { readable: true })))
  const added = diff
    .split(/^(?=diff --git |--- (?:a\/|\/dev\/null))/m)
    .filter((section) => !headers.has(/^\+\+\+ (.*)/m.exec(section)?.[1] ?? ''))
    .flatMap((section) => section.match(/^\+(?!\+\+ ).*/gm) ?? [])
  const written = literalsIn(added.join('\n'))
  if (written.size === 0) return []
  const { bench, oracle } = task
  const named = oracle.checks.flatMap(({ run }) => benchPathsIn(run)).map((path) => join(bench, path))
  const hidden = literalsIn([...named, ...hiddenFilesOf(task).values()].map(textOf).join('\n'))

  let unseen = [...written].filter((literal) => hidden.has(literal))
  const dropSeenIn = (text: string): void => void (unseen = unseen.filter((literal) => !text.includes(literal)))
  dropSeenIn(`${task.messy_request}\n${oracle.question_answer ?? ''}`)
  for (const path of template.files) if (unseen.length > 0) dropSeenIn(textOf(join(template.root, path)))
  return unseen.slice(0, MOST_SHOWN)
}

function textOf(path: string): string {
  const bytes = attempt(() => readFileSync(path))
  return bytes && bytes.length <= LARGEST_SCANNED_FILE ? decodeText(bytes) : ''
}

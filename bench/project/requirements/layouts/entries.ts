import { join } from 'node:path'
import { kindOf, readText } from '../../../files/index.js'
import { groupBy } from '../../../text/index.js'
import type { Definition, ProjectRequirement, Status, TaskEntry } from '../definition.js'
import { definitionsIn, proseLines } from '../lid/spec-file.js'
import { slugOf } from '../prose/prose.js'
import { requirementsOf, type KeyedRequirement } from '../read.js'
import type { Spec } from '../source/spec.js'
import type { SpecFile } from './find.js'
import { labelsCitedBy, tasksIn, type Task } from './tasks.js'

/** The requirements of one spec file. A labelled entry is one requirement, however many sentences it has. */
export function requirementsInFile(spec: Spec, place: SpecFile, tasks: readonly Task[]): ProjectRequirement[] {
  const marked = place.layout === 'other' ? markedIn(spec, place.file) : []
  const all = requirementsOf(spec).filter(
    ({ line }) => !marked.some(({ spec: at }) => at.startLine <= line && line <= at.endLine),
  )
  // Where a tool's spec names its requirements, an introduction or a note adds none.
  const named = place.layout !== 'other' && all.some(({ label }) => label !== undefined)
  const found = all.filter(
    ({ label, aside }) => !named || label !== undefined || (!aside && place.layout !== 'openspec'),
  )
  const lines = spec.text.split('\n')
  const tasksOf = taskFinder(tasks, place)
  const groups = groupBy(found, (one) => (one.label !== undefined && one.entry) || one)
  const read = [...groups.values()].flatMap(([first]) => {
    if (!first) return []
    const { line, entry, label = null } = first
    const { startLine, endLine } = entry ?? { startLine: line, endLine: line }
    const cited = tasksOf(label)
    const verbatim = lines
      .slice(startLine - 1, endLine)
      .join('\n')
      .trim()
    const marker = /^(?:[-*+]|\d+[.)]) \[(.)\]/.exec(verbatim)?.[1] ?? null
    const name = label === null ? `req-${first.key}` : nameOf(label)
    return {
      id: place.layout === 'other' ? name : `${place.scope}/${name}`,
      label,
      segment: place.scope,
      status: statusOf(marker, cited, place),
      marker,
      text: textOf(first),
      verbatim: entry ? verbatim : textOf(first),
      spec: { file: place.file, startLine, endLine },
      tasks: cited,
    }
  })
  const own = marked.map((one) => ({ ...one, label: one.id, segment: place.scope, tasks: tasksOf(one.id) }))
  return [...own, ...read].toSorted((a, b) => a.spec.startLine - b.spec.startLine)
}

export function readTasks(root: string, file: string): Task[] {
  const path = join(root, file)
  return kindOf(path) === 'file' ? tasksIn(readText(path, { what: 'task list' }), file) : []
}

/** A number or a code stays as it is written; a title becomes a slug. */
export function nameOf(label: string): string {
  return /^(?=.*\d)[A-Z\d][A-Z\d_.-]*[a-z]?$/.test(label) ? label : slugOf(label, Infinity)
}

/** Lines in the style of Linked-Intent Development, `- [x] **AUTH-001**: …`, keep its rules wherever they stand. */
function markedIn({ name, text }: Spec, file: string): Definition[] {
  if (!/\.(?:mdx?|markdown)$/i.test(name) || !proseLines(text).some((line) => /\[.\] /.test(line))) return []
  return definitionsIn(text, file).filter(({ marker }) => marker !== null)
}

function textOf({ label, entry, leadIn, text, details = [], scenarios = [], instruction }: KeyedRequirement): string {
  const sentence = [leadIn, text].filter(Boolean).join(' ')
  const own =
    label !== undefined && entry
      ? [entry.text]
      : [entry ? sentence : (instruction ?? sentence), ...details.map((detail) => `- ${detail}`)]
  return [...own, ...scenarios.map(({ title, text: steps }) => `Scenario: ${title ? `${title}. ` : ''}${steps}`)].join(
    '\n',
  )
}

function taskFinder(tasks: readonly Task[], { delta }: SpecFile): (label: string | null) => TaskEntry[] {
  const citing = tasks.map((task) => ({ task, labels: labelsCitedBy(task), words: task.text.toLowerCase() }))
  return (label) =>
    citing.flatMap(({ task, labels, words }) => {
      if (label === null) return []
      const direct = labels.has(label) || (label.includes(' ') && words.includes(label.toLowerCase()))
      const group = /^(.+)\.\d+$/.exec(label)?.[1]
      return direct || delta || (group !== undefined && labels.has(group)) ? [{ ...task, direct }] : []
    })
}

/** Its own checkbox decides, then its tasks. What OpenSpec keeps outside a change is built. */
function statusOf(marker: string | null, tasks: readonly TaskEntry[], { layout, delta }: SpecFile): Status {
  if (marker !== null) return /x/i.test(marker) ? 'done' : marker === ' ' ? 'gap' : 'other'
  if (tasks.length > 0) return tasks.every(({ done }) => done) ? 'done' : 'gap'
  return layout !== 'openspec' ? 'other' : delta ? 'gap' : 'done'
}

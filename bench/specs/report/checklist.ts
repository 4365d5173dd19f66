import {
  code,
  heading,
  joined,
  list,
  markdownOf,
  paragraph,
  rich,
  strong,
  type Block,
  type ListItem,
  type Text,
} from '../../document/index.js'
import { count, listSome, percent } from '../../text/index.js'
import { checklistSchema, type Checklist, type Item, type OfferedChecklist, type Requirement } from '../checklist.js'
import type { Evaluation } from '../evaluator/evaluate.js'
import type { Agreement } from '../evaluator/listed.js'

/** A Markdown task list. It is a plain one when the engine gives only the items' texts. */
export function renderChecklist(name: string, checklist: OfferedChecklist): string {
  return markdownOf(checklistBlocks(name, checklist))
}

export function checklistBlocks(name: string, checklist: OfferedChecklist): Block[] {
  const full = checklistSchema.safeParse(checklist).data
  const lists = full ? sectionBlocks(full) : [taskList(checklist.items.map(({ text }) => prose(text)))]
  const amount = checklist.items.length
  const summary = amount === 0 ? 'No requirement was found.' : `${count(amount, 'item')}.`
  return [heading(`Checklist: ${name}`, 1), paragraph(summary), ...lists]
}

export function renderFigures({
  complete_pct,
  quality_ratio,
  grade,
  score,
  requirements,
  reference,
  passed_over,
}: Evaluation): string {
  const against = count(requirements.length, `${reference} requirement`)
  const lines = listSome(passed_over.map(({ line }) => String(line)))
  const unread =
    passed_over.length === 0
      ? ''
      : ` Neither the engine nor the scanner read ${count(passed_over.length, 'list item')}, at line ${lines}.`
  return `Against ${against}: ${percent(complete_pct, 1)} complete, quality ${percent(quality_ratio, 1)}, grade ${grade}, score ${score}.${unread}`
}

export function renderAgreement({ listed, found, recall, precision, missed, unlisted }: Agreement): string {
  return [
    `Recall ${percent(recall, 1)} (${listed - missed.length} of ${listed} listed).`,
    `Precision ${percent(precision, 1)} (${found - unlisted.length} of ${found} found), if the list is exhaustive.`,
    markdownOf([
      list([
        ...missed.map((text) => rich`Missed: ${prose(text)}`),
        ...unlisted.map((text) => rich`Not listed: ${prose(text)}`),
      ]),
    ]),
  ]
    .join('\n')
    .trimEnd()
}

function taskList(items: ListItem[]): Block {
  return { kind: 'list', style: 'checkboxes', items }
}

function sectionBlocks({ items, requirements }: Checklist): Block[] {
  const byId = new Map(requirements.map((requirement) => [requirement.id, requirement]))
  const sections: { title?: string; entries: ListItem[] }[] = []
  for (const item of items) {
    const requirement = byId.get(item.requirement_id)
    const title = requirement?.section
    if (sections.length === 0 || sections.at(-1)?.title !== title) sections.push({ title, entries: [] })
    sections.at(-1)?.entries.push(entryOf(item, requirement))
  }
  return sections.flatMap(({ title, entries }) => [...(title ? [heading(title, 2)] : []), taskList(entries)])
}

function entryOf(item: Item, requirement: Requirement | undefined): ListItem {
  const { label, context } = requirement ?? {}
  const facts = [
    code(item.id),
    label,
    rich`${code(item.ptr)} line ${String(item.line)}`,
    `${item.confidence} confidence`,
    code(item.quality_status),
  ]
  const saidAlready = context === undefined || item.text.toLowerCase().includes(context.slice(-20, -1).toLowerCase())
  return {
    text: rich`${strong(item.priority)} ${prose(item.text)} (${joined(facts, ', ')})`,
    under: [...(saidAlready ? [] : [rich`After: ${prose(context)}`]), ...(item.details ?? []).map(prose)],
  }
}

/** A spec's words as literal text, but for its code spans. */
function prose(text: string): Text {
  const parts = text.replace(/\s+/g, ' ').split(/(?<!`)`([^`]{1,200})`(?!`)/)
  return parts.flatMap((part, index) => (index % 2 === 1 ? code(part) : [part]))
}

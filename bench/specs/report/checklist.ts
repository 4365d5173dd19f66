import { count, escapeMarkdown, inlineCode, percent } from '../../text/index.js'
import { checklistSchema, type Checklist, type Item, type OfferedChecklist, type Requirement } from '../checklist.js'
import type { Evaluation } from '../evaluator/evaluate.js'
import type { Agreement } from '../evaluator/listed.js'

/** A Markdown task list. An engine that gives less than ours gets a plain one. */
export function renderChecklist(name: string, checklist: OfferedChecklist): string {
  const full = checklistSchema.safeParse(checklist).data
  const lines = full ? sectionLines(full) : ['', ...checklist.items.map(({ text }) => `- [ ] ${prose(text)}`)]
  const amount = checklist.items.length
  const summary = amount === 0 ? 'No requirement was found.' : `${count(amount, 'item')}.`
  return `${[`# Checklist: ${escapeMarkdown(name)}`, '', summary, ...lines].join('\n')}\n`
}

export function renderFigures({
  complete_pct,
  quality_ratio,
  grade,
  score,
  requirements,
  reference,
}: Evaluation): string {
  const against = count(requirements.length, `${reference} requirement`)
  return `Against ${against}: ${percent(complete_pct, 1)} complete, quality ${percent(quality_ratio, 1)}, grade ${grade}, score ${score}.`
}

export function renderAgreement({ listed, found, recall, precision, missed, unlisted }: Agreement): string {
  return [
    `Recall ${percent(recall, 1)} (${listed - missed.length} of ${listed} listed).`,
    `Precision ${percent(precision, 1)} (${found - unlisted.length} of ${found} found), if the list is exhaustive.`,
    ...missed.map((text) => `- Missed: ${prose(text)}`),
    ...unlisted.map((text) => `- Not listed: ${prose(text)}`),
  ].join('\n')
}

function sectionLines({ items, requirements }: Checklist): string[] {
  const byId = new Map(requirements.map((requirement) => [requirement.id, requirement]))
  let section: string | undefined
  return items.flatMap((item) => {
    const requirement = byId.get(item.requirement_id)
    const opens = requirement?.section !== section
    section = requirement?.section
    const heading = section ? ['', `## ${escapeMarkdown(section)}`, ''] : ['']
    return [...(opens ? heading : []), ...itemLines(item, requirement)]
  })
}

function itemLines(item: Item, requirement: Requirement | undefined): string[] {
  const { label, context } = requirement ?? {}
  const facts = [
    inlineCode(item.id),
    label && escapeMarkdown(label),
    `${inlineCode(item.ptr)} line ${item.line}`,
    `${item.confidence} confidence`,
    inlineCode(item.quality_status),
  ]
  const saidAlready = context === undefined || item.text.toLowerCase().includes(context.slice(-20, -1).toLowerCase())
  return [
    `- [ ] **${item.priority}** ${prose(item.text)} (${facts.filter(Boolean).join(', ')})`,
    ...(saidAlready ? [] : [`  - After: ${prose(context)}`]),
    ...(item.details ?? []).map((detail) => `  - ${prose(detail)}`),
  ]
}

/** A spec's words as literal text, but for its code spans. */
function prose(text: string): string {
  const parts = text.replace(/\s+/g, ' ').split(/(?<!`)`([^`]{1,200})`(?!`)/)
  const literal = (part: string): string =>
    part.trim() === ''
      ? part
      : `${part.startsWith(' ') ? ' ' : ''}${escapeMarkdown(part)}${part.endsWith(' ') ? ' ' : ''}`
  return parts.map((part, index) => (index % 2 === 1 ? inlineCode(part) : literal(part))).join('')
}

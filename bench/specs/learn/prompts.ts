import { codeBlock, count, escapeMarkdown, groupBy, inlineCode } from '../../text/index.js'
import type { Gap, GapType } from './formats.js'
import { liveSource } from './live-source.js'
import { editForm, GOALS, NO_MAP, question } from './prompt-texts.js'

/** One question to a model: the gaps of one type in one function. */
export interface Prompt {
  type: GapType
  source_module: string | null
  source_function: string | null
  gaps: number
  text: string
}

const EVIDENCE_SHOWN = 8
const LONGEST_EVIDENCE = 700

/** The prompts, those with the most gaps first. */
export async function promptsFor(gaps: readonly Gap[], root: string): Promise<Prompt[]> {
  const groups = groupBy(gaps, (gap) => JSON.stringify([gap.type, gap.source_module, gap.source_function]))
  const prompts = [...groups.values()].flatMap(([first, ...rest]) =>
    first ? [promptOf(first, [first, ...rest], root)] : [],
  )
  return (await Promise.all(prompts)).toSorted((a, b) => b.gaps - a.gaps)
}

export function promptsDocument(prompts: readonly Prompt[]): string {
  const body = prompts.length === 0 ? ['The evaluator found no gap.'] : prompts.map(({ text }) => text)
  return `${['# Improvement prompts', ...body].join('\n\n')}\n`
}

async function promptOf({ type, source_module, source_function }: Gap, gaps: Gap[], root: string): Promise<Prompt> {
  const culprit =
    source_module !== null && source_function !== null ? { file: source_module, function: source_function } : undefined
  const source = culprit && (await liveSource(root, culprit))
  const name = culprit ? inlineCode(culprit.function) : 'the engine'
  const parts = [
    `## Gap: ${type} in ${name}${culprit ? ` (${inlineCode(culprit.file)})` : ''}`,
    `**Evidence** (${count(gaps.length, 'gap')}):`,
    codeBlock(spread(gaps).map(evidenceLine).join('\n'), 'text'),
    source ? source.note && escapeMarkdown(source.note) : NO_MAP,
    source?.code && `**Current source:**\n\n${codeBlock(source.code, source.language)}`,
    `**Question:** ${question(name, GOALS[type])}`,
    codeBlock(editForm(culprit?.file ?? 'path/of/the/file'), 'text'),
  ]
  return { type, source_module, source_function, gaps: gaps.length, text: parts.filter(Boolean).join('\n\n') }
}

/** Examples from all over the list, since neighbours tend to be alike. */
function spread(gaps: readonly Gap[]): Gap[] {
  const step = Math.ceil(gaps.length / EVIDENCE_SHOWN)
  return gaps.filter((_, index) => index % step === 0)
}

function evidenceLine({ spec, ptr, evidence }: Gap): string {
  return `${spec}${ptr === null ? '' : ` ${ptr}`}: ${evidence}`.replace(/\s+/g, ' ').slice(0, LONGEST_EVIDENCE)
}

import type { Draft, Scenario, Statement } from '../found-requirement.js'
import { isBoilerplate, withoutNumber } from './boilerplate.js'
import { forceOf } from './keywords.js'
import { splitLabel } from './label.js'
import { lastLineOf, wordsOf, type Passage } from './passage.js'
import { sectionRequirements } from './section.js'

const REQUIREMENT_WORD = 'requirement|requisito|requerimiento|exigence|anforderung|требование|要件|要求|需求|요구 ?사항'
const NUMBERED = new RegExp(String.raw`^(?:${REQUIREMENT_WORD}) ?#?(\d+(?:\.\d+)*[a-z]?)(?![\da-z])`, 'i')
const TITLED = new RegExp(`^(?:${REQUIREMENT_WORD}) ?[:：] ?(.+)`, 'is')
const SCENARIO =
  /^(?:sc[eé]n[aá]rio|escenario|cen[aá]rio|szenario|сценарий|场景|場景|情境|シナリオ|시나리오) ?\d{0,3} ?[:：] ?(.*)/i
const STORY =
  /^(?:user story|historia de usuario|hist[oó]ria de usu[aá]rio|ユーザーストーリー|用户故事|使用者故事|US) ?-?(\d+[a-z]?)\b ?[-–—:：]? ?(.*)/i
const SCENARIOS_FOLLOW =
  /(?:acceptance scenarios|escenarios de aceptación|受け?入れ?シナリオ|验收场景|驗收場景|驗收情境)[^:：\n]{0,20}[:：]?$/i
const STEP = /^(?:given|when|then|and|but)\b/i
const PRIORITY = /[(（[](?:priority|prioridade?|優先度|优先级|優先級)?[:： ]{0,2}P(\d)\b/i

/** The 2 of "Requirement 2: Search". */
export function requirementNumberOf(heading: string): string | undefined {
  return NUMBERED.exec(heading)?.[1]
}

/** The title of an OpenSpec block, "Requirement: Search". */
export function blockTitleOf(heading: string): string | undefined {
  return TITLED.exec(withoutNumber(heading))?.[1]?.trim()
}

export function namesScenario(heading: string): boolean {
  return SCENARIO.test(heading)
}

/** The 2 of "(Priority: P2)" in a heading, or of a line "Priority: P2" under it. */
export function priorityIn(heading: string, passages: readonly Passage[]): number | undefined {
  const line = passages.find(({ text, depth }) => depth === 0 && /^priority: ?P\d/im.test(text))?.text ?? ''
  const digit = PRIORITY.exec(heading)?.[1] ?? /^priority: ?P(\d)/im.exec(line)?.[1]
  return digit === undefined ? undefined : Number(digit)
}

/** A titled block is one requirement, in any language and with or without a keyword. Its scenarios belong to it. */
export function blockRequirement(title: string, passages: readonly Passage[]): Draft {
  const [body = [], ...scenarios] = splitAtScenarios(passages)
  const said = body.filter(({ role, text }) => role !== 'heading' && !isBoilerplate(text))
  const text = said.length === 0 ? title : linesOf(said)
  const line = said[0]?.lines[0] ?? passages[0]?.lines[0] ?? 1
  const stated = sectionRequirements(said, 'firm', false)
  const whole: Statement = { ...(forceOf(text, 'advice') ?? { level: 'MUST', confidence: 'medium' }), text, line }
  const statements = stated.length > 0 ? stated : said.length > 0 || scenarios.length === 0 ? [whole] : []
  const label = splitLabel(title).label ?? title
  return { ...whole, ...entryOf(label, text, passages), statements, scenarios: scenarios.map(scenarioOf) }
}

/** A scenario that no requirement stands above is one by itself. */
export function loneScenario(passages: readonly Passage[]): Draft {
  const { title: _, ...scenario } = scenarioOf(passages)
  return { ...scenario, ...entryOf(undefined, scenario.text, passages) }
}

/** A spec-kit user story demands its acceptance scenarios. Undefined for a section that is none, or has none. */
export function storyRequirement(heading: string, passages: readonly Passage[]): Draft | undefined {
  const [, number, title = ''] = STORY.exec(withoutNumber(heading)) ?? []
  if (number === undefined) return undefined
  const labelAt = passages.findIndex(({ text, depth }) => depth === 0 && SCENARIOS_FOLLOW.test(text))
  const listed = listEntriesOf(passages.slice(labelAt + 1)).filter(
    ([first]) => labelAt >= 0 || STEP.test(first?.text ?? '') || (PRIORITY.test(heading) && first?.ordinal),
  )
  const titled = splitAtScenarios(passages).slice(1)
  const scenarios = (titled.length > 0 ? titled : listed).map(scenarioOf)
  if (scenarios.length === 0) return undefined
  const told = passages.find(({ role, depth }, index) => role === 'paragraph' && depth === 0 && index !== labelAt)
  const name = title.replace(/ ?[(（[][^()（）]*P\d.*/, '').trim()
  const text = [name, told && wordsOf(told)].filter(Boolean).join(': ') || heading
  const line = passages[0]?.lines[0] ?? 1
  const own = passages.filter(
    (passage) => passage.lines[0] !== undefined && passage.lines[0] < (scenarios[0]?.line ?? 0),
  )
  const statements = sectionRequirements(own, 'capitals', false)
  const entry = entryOf(`US${number}`, text, passages)
  return { level: 'MUST', confidence: 'high', text, line, ...entry, statements, scenarios }
}

/** Each listed edge case is a requirement, even as a question. Without a keyword it is advice. */
export function edgeCases(passages: readonly Passage[]): Draft[] {
  return listEntriesOf(passages).map((entry) => {
    const text = linesOf(entry)
    const force = forceOf(text.replaceAll('?', '.'), 'firm') ?? {
      level: 'SHOULD' as const,
      confidence: 'medium' as const,
    }
    const instruction = `Handle the edge case: ${text}`
    const line = entry[0]?.lines[0] ?? 1
    return { ...force, text, line, instruction, ...entryOf(entry[0]?.sentences[0]?.label, text, entry) }
  })
}

function entryOf(
  label: string | undefined,
  text: string,
  passages: readonly Passage[],
): Pick<Draft, 'label' | 'entry'> {
  const startLine = passages[0]?.lines[0] ?? 1
  const last = passages.at(-1)
  return { label, entry: { label, text, startLine, endLine: last ? lastLineOf(last) : startLine } }
}

/** The passages before the first scenario, then those of each. */
function splitAtScenarios(passages: readonly Passage[]): Passage[][] {
  const groups: Passage[][] = [[]]
  for (const passage of passages) {
    if (SCENARIO.test(passage.text)) groups.push([])
    groups.at(-1)?.push(passage)
  }
  return groups
}

/** Each outermost list item, with all that is under it. */
function listEntriesOf(passages: readonly Passage[]): Passage[][] {
  const entries: Passage[][] = []
  for (const passage of passages.filter(({ depth }) => depth > 0)) {
    if (passage.depth === 1 && passage.role === 'item') entries.push([])
    entries.at(-1)?.push(passage)
  }
  return entries
}

function scenarioOf(passages: readonly Passage[]): Scenario {
  const [first, ...rest] = passages
  const title = SCENARIO.exec(first?.text ?? '')?.[1]
  const below = first?.text.split('\n').slice(1) ?? []
  const steps = title === undefined ? passages.map(wordsOf) : [...below, ...rest.map(wordsOf)]
  const sentence = joinSteps(steps) || (title ?? '')
  // A heading names the scenario, and its steps say it.
  const line = (first?.role === 'heading' ? rest[0] : undefined)?.lines[0] ?? first?.lines[0] ?? 1
  const force = forceOf(sentence, 'capitals') ?? { level: 'MUST', confidence: 'high' }
  return { ...force, title: title?.trim() || null, text: sentence, line }
}

/** "WHEN it rains", "THEN it is wet" → "When it rains, then it is wet" */
function joinSteps(steps: readonly string[]): string {
  const text = steps
    .map((step, index) => {
      const plain = step.replace(/^(?:GIVEN|WHEN|THEN|AND|BUT|Given|When|Then|And|But)\b/, (word) => word.toLowerCase())
      return index === steps.length - 1 || /[:：,]$/.test(plain) ? plain : `${plain.replace(/[.;]$/, '')},`
    })
    .join(' ')
    .replace(/(?<=[,、，] ?)(?:When|Then|And)\b/g, (word) => word.toLowerCase())
  return text.replace(/^(?:given|when|then)\b/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
}

function linesOf(passages: readonly Passage[]): string {
  return passages.map(wordsOf).join(' ')
}

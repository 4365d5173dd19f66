import { childOf, nameOf, type TreeNode } from './source/tree.js'
import type { FoundRequirement, Level } from './found-requirement.js'
import { forceOf } from './prose/keywords.js'
import { markdownUnits } from './prose/markdown.js'
import { extractRequirements } from './prose/prose.js'
import { splitSentences } from './prose/sentences.js'

/** Lists whose entries are statements: each is a requirement, with or without a keyword. */
const STATEMENTS = /^(?:requirements|invariants|tasks|steps|instructions|acceptance_criteria|constraints|rules)$/
const STATEMENT_KEYS = ['text', 'rule', 'statement', 'requirement', 'criterion', 'expr', 'description', 'title']

/** Lists whose entries are things to build, with the words that open each one's item. */
const THINGS = new Map([
  ['components', 'Implement component'],
  ['dependencies', 'Provide dependency'],
  ['fields', 'Define field'],
  ['codegen_targets', 'Generate target'],
  ['stages', 'Run stage'],
  ['agents', 'Provide agent'],
  ['artifacts', 'Produce artifact'],
  ['artifact_contract', 'Honor artifact contract'],
  ['pipeline', 'Implement pipeline entry'],
  ['states', 'Implement state'],
  ['transitions', 'Implement transition'],
  ['pointer_map', 'Trace'],
])
const SAMPLES = /^(?:examples?|samples?|code|snippet|template|licen[sc]e|\$schema)$/
const SEVERITIES: [RegExp, Level][] = [
  [/^(?:should|warn(?:ing)?|medium|p1)$/i, 'SHOULD'],
  [/^(?:may|info|low|optional|p2)$/i, 'MAY'],
]

/** Finds the requirements of a JSON or YAML spec. No key is required, and a list may as well be a map. */
export function extractFromTree(root: TreeNode): FoundRequirement[] {
  const bareList = typeof root.children[0]?.key === 'number'
  return bareList ? entriesOf(root, '') : root.children.flatMap((child) => requirementsIn(child, String(child.key)))
}

function requirementsIn(node: TreeNode, section: string): FoundRequirement[] {
  const key = nameOf(node)
  if (SAMPLES.test(key)) return []
  if (key === 'sections') {
    return node.children.flatMap((child) => within(child, `${section} › ${idOf(child) ?? child.key}`))
  }
  if (STATEMENTS.test(key)) return node.text === undefined ? entriesOf(node, section) : statementsOf(node, section)
  const lead = THINGS.get(key)
  if (lead === undefined || node.text !== undefined) return within(node, section)
  return node.children.flatMap((entry) => {
    const nested = entry.text === undefined && /^(?:pipeline|artifact_contract)$/.test(key) && isList(entry)
    return nested ? requirementsIn(entry, section) : thingOf(entry, lead, section)
  })
}

function within(node: TreeNode, section: string): FoundRequirement[] {
  return node.text === undefined
    ? node.children.flatMap((child) => requirementsIn(child, section))
    : proseOf(node, section)
}

function isList(node: TreeNode): boolean {
  return THINGS.has(nameOf(node)) || STATEMENTS.test(nameOf(node))
}

function entriesOf(list: TreeNode, section: string): FoundRequirement[] {
  return list.children.flatMap((entry) => {
    if (entry.text !== undefined) return statementsOf(entry, section)
    const statement = STATEMENT_KEYS.map((key) => childOf(entry, key)).find((child) => child?.text?.trim())
    const others = entry.children
      .filter((child) => child !== statement)
      .flatMap((child) => requirementsIn(child, section))
    if (statement) return [...statementsOf(statement, section, entry), ...others]
    if (typeof entry.children[0]?.key === 'number') return entriesOf(entry, section)
    return others.length > 0 ? others : thingOf(entry, 'Complete', section)
  })
}

/** Each sentence of a statement is a requirement. */
function statementsOf(node: TreeNode, section: string, entry = node): FoundRequirement[] {
  const severity = ['severity', 'priority', 'level'].map((key) => childOf(entry, key)?.text).find(Boolean) ?? ''
  const level = SEVERITIES.find(([pattern]) => pattern.test(severity))?.[1] ?? 'MUST'
  return splitSentences(node.text ?? '', [node.line]).map(({ text }) => {
    const force = forceOf(text, 'any') ?? { level, confidence: text.includes(' ') ? 'high' : 'low' }
    return { ...force, text, ptr: entry.ptr, line: node.line, section, label: idOf(entry) }
  })
}

/** Any other text, such as a description, is read as Markdown. */
function proseOf({ text = '', ptr, line }: TreeNode, section: string): FoundRequirement[] {
  if (!text.includes(' ')) return []
  return extractRequirements(markdownUnits(text)).map((found) => ({ ...found, ptr, line, section }))
}

function thingOf(entry: TreeNode, lead: string, section: string): FoundRequirement[] {
  const stated = within(entry, section)
  if (entry.text !== undefined && stated.length > 0) return stated
  const facts = entry.children.filter((child) => !isList(child) && !stated.some(({ ptr }) => ptr === child.ptr))
  const name = typeof entry.key === 'string' ? entry.key : idOf(entry)
  const rest = entry.text ?? summaryOf(facts.filter(({ text }) => name === undefined || text !== name))
  const text = [name, rest].filter(Boolean).join(': ').replace(/\s+/g, ' ')
  if (text === '') return stated
  const { ptr, line } = entry
  const level = lead === 'Trace' ? 'MAY' : 'MUST'
  return [{ level, confidence: 'medium', text, instruction: `${lead} ${text}`, ptr, line, section }, ...stated]
}

function summaryOf(nodes: readonly TreeNode[]): string {
  return nodes
    .flatMap((node) => {
      const value = node.text ?? summaryOf(node.children)
      return value === '' ? [] : [typeof node.key === 'number' ? value : `${node.key} ${value}`]
    })
    .join(', ')
}

function idOf(node: TreeNode): string | undefined {
  return (childOf(node, 'id') ?? childOf(node, 'name'))?.text
}

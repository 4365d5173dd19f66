import { nameOf, type TreeNode } from '../../project/index.js'
import { levelOf, type Clause } from './reference.js'
import { scanProse } from './scan-prose.js'

const STATED = /^(?:requirements|invariants|tasks|steps|instructions|acceptance_criteria|constraints|rules)$/
const BUILT = /^(?:components|dependencies|fields|codegen_targets|stages|agents|artifacts|states|transitions)$/
const LOOSE = /^(?:pointer_map|pipeline|artifact_contract)$/
const WORDING = /^(?:text|rule|statement|requirement|criterion|expr|description|title)$/

/** The clauses of a JSON or YAML spec: each entry of its lists, and each binding sentence anywhere else. */
export function scanTree(node: TreeNode, parent?: TreeNode): Clause[] {
  const key = nameOf(node)
  const list = parent ? nameOf(parent) || (typeof node.key === 'number' ? 'requirements' : '') : ''
  const { ptr, line } = node
  if (list !== 'sections' && /^(?:examples?|samples?|code|snippet|license)$/.test(key)) return []
  const stated = STATED.test(list) || (STATED.test(key) && node.text !== undefined)
  const wording =
    node.text === undefined ? node.children.find((child) => child.text && WORDING.test(nameOf(child))) : node
  const others = node.children.filter((child) => !stated || child !== wording).flatMap((child) => scanTree(child, node))
  const context = `${list} ${wordsIn(node)}`
  if (stated && wording?.text) {
    const level = levelOf(wording.text) ?? (/\b(?:warn|warning|info|low|medium)\b/.test(context) ? 'MAY' : 'MUST')
    const sentences = wording.text.split(/(?<=[a-z)]{2}\.)\s+(?=[A-Z])/)
    return [...sentences.map((text) => ({ text, level: levelOf(text) ?? level, ptr, line, context })), ...others]
  }
  const prose = node.text?.includes(' ') ? scanProse(node.text, true).map((clause) => ({ ...clause, ptr, line })) : []
  const isEntry = BUILT.test(list) || LOOSE.test(list) || (stated && others.length === 0)
  if (!isEntry || prose.length > 0 || BUILT.test(key)) return [...prose, ...others]
  const id = node.children.find((child) => /^(?:id|name)$/.test(nameOf(child)))?.text
  const text = typeof node.key === 'string' ? node.key : (id ?? wordsIn(node))
  const entry: Clause = { text, level: 'MUST', ptr, line, context, arguable: LOOSE.test(list) }
  return /[\p{L}\p{N}]/u.test(text) ? [entry, ...others] : others
}

function wordsIn({ key, text, children }: TreeNode): string {
  return [typeof key === 'string' ? key : '', text, ...children.map(wordsIn)].filter(Boolean).join(' ')
}

import { InputError } from '../../files/index.js'
import type { OfferedItem } from '../checklist.js'
import { formatOf, isStructured, type Spec, nameOf, parseTree, type TreeNode } from '../../project/index.js'
import { bindingOf, type Binding, type ReadItem } from './bind.js'
import { dimensionsOf } from './dimensions.js'
import { evaluateBindings, type Evaluation } from './evaluate.js'
import { paragraphsOf } from './paragraphs.js'
import type { Clause, Reference } from './reference.js'
import { shareFound, termsOf } from './terms.js'

const LEAST_OVERLAP = 0.5
/** A product's item may say more than a criterion does, but not so much that it would match any. */
const LEAST_RELEVANCE = 0.2

export function featureReference(feature: Spec): Reference {
  const format = formatOf(feature)
  const clauses = isStructured(format)
    ? criteriaIn(parseTree(feature, format))
    : listedCriteria(feature, format === 'markdown')
  if (clauses.length > 0) return { origin: 'feature', clauses, distractors: [] }
  throw new InputError(
    `${feature.name}: this feature has no acceptance criteria. List them under "acceptance_criteria", or under a heading "Acceptance Criteria".`,
  )
}

/** Judges a product's items by a feature's criteria. Items about other things are out of scope, not noise. */
export function evaluateFeature(items: readonly OfferedItem[], reference: Reference): Evaluation {
  const read = items.map((item) => ({ item, terms: termsOf(item.text) }))
  const bindings = reference.clauses.map((clause) => withBestItem(inAnyOrder(bindingOf(clause)), read))
  return evaluateBindings(bindings, [...new Set(bindings.flatMap((binding) => binding.items))], reference, false)
}

/** Ignores word order: the request may say "export the report" where the spec says "the report is exported". */
function inAnyOrder(binding: Binding): Binding {
  return { ...binding, terms: { ...binding.terms, pairs: new Set() } }
}

function withBestItem(binding: Binding, items: readonly ReadItem[]): Binding {
  const { words, all } = binding.terms
  const fits = items.flatMap((read) => {
    const overlap = shareFound(words, (word) => read.terms.all.has(word))
    const relevance = shareFound(read.terms.words, (word) => all.has(word))
    if (overlap < LEAST_OVERLAP || relevance < LEAST_RELEVANCE) return []
    const complete = dimensionsOf({ ...binding, items: [read] }).missing.length === 0
    return [{ read, fit: Number(complete) + overlap + relevance / 10 }]
  })
  const best = fits.toSorted((a, b) => b.fit - a.fit).slice(0, 1)
  return { ...binding, items: best.map(({ read }) => read) }
}

function criteriaIn(node: TreeNode): Clause[] {
  if (nameOf(node) !== 'acceptance_criteria') return node.children.flatMap(criteriaIn)
  return (node.text === undefined ? node.children : [node]).flatMap((entry): Clause[] => {
    const text = wordingOf(entry).replace(/\s+/g, ' ').trim()
    return text === '' ? [] : [{ text, level: 'MUST', ptr: entry.ptr, line: entry.line }]
  })
}

/** A criterion is a sentence, a map that holds one, or a map of steps such as given, when and then. */
function wordingOf({ text, children }: TreeNode): string {
  const named = children.find((child) => /^(?:text|criterion|description|rule|statement)$/.test(nameOf(child)))
  const steps = children.filter((child) => !/^(?:id|name|priority|severity)$/.test(nameOf(child)))
  return text ?? named?.text ?? steps.map(wordingOf).join(', ')
}

function listedCriteria({ text }: Spec, markdown: boolean): Clause[] {
  let lead = ''
  const listed = paragraphsOf(text, markdown).filter((paragraph) => {
    if (paragraph.bullet === undefined) lead = paragraph.text
    return paragraph.bullet !== undefined && /acceptance[ _]criteri/i.test(`${paragraph.heading} ${lead.slice(0, 40)}`)
  })
  return listed.map((paragraph, index) => ({
    text: paragraph.text.replace(/^\[.\] +/, '').replace(/\s+/g, ' '),
    level: 'MUST',
    ptr: `/acceptance_criteria/${index}`,
    line: paragraph.line,
  }))
}

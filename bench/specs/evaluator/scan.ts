import { formatOf, isStructured, type Spec, parseTree } from '../../project/index.js'
import { levelOf, type Reference } from './reference.js'
import { scanProse } from './scan-prose.js'
import { scanTree } from './scan-tree.js'

/** The evaluator's own reading of a spec whose requirements nobody has listed. */
export function scanReference(spec: Spec): Reference {
  const format = formatOf(spec)
  const clauses = isStructured(format) ? scanTree(parseTree(spec, format)) : scanProse(spec.text, format === 'markdown')
  if (clauses.some(({ arguable }) => !arguable)) return { origin: 'scanned', clauses, distractors: [] }
  // When a spec has no binding requirement, its SHOULD sentences are the reference.
  const advice = clauses.map((clause) => ({ ...clause, arguable: levelOf(clause.text) !== 'SHOULD' }))
  return { origin: 'scanned', clauses: advice, distractors: [] }
}

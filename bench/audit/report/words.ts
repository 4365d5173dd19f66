import type { Audit, Execution, Finding, Place } from '../result.js'
import { count } from '../../text/index.js'

export function describePlace({ file, startLine, endLine }: Place): string {
  return `${file}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`
}

export function classLabel({ classification, subcategory, outcome }: Audit): string {
  if (classification === null) return outcome.replace('-', ' ')
  return subcategory ? `${classification} (${subcategory})` : classification
}

export function describeSupport({ support }: Finding): string {
  return Object.entries(support)
    .map(([direction, { runs, of }]) => `${runs} of ${of} ${direction} runs`)
    .join(', ')
}

export function describeExecution(execution: Execution): string {
  if (execution.status === 'not-executed') return `not executed: ${execution.reason.replace(/\.$/, '')}.`
  const { target, inputs, reconstructions, isolation, counterexamples, ignored = [] } = execution
  const left = ignored.length > 0 ? ` Not compared, as only one side returns them: ${ignored.join(', ')}.` : ''
  const found = counterexamples.length > 0 ? count(counterexamples.length, 'counterexample') : 'no counterexample'
  return `executed ${target.name} and ${count(reconstructions, 'reconstruction')} on ${count(inputs, 'input')} (${isolation}): ${found}.${left}`
}

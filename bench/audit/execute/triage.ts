import type { Asker } from '../ask.js'
import type { Listing } from '../blind/listing.js'
import { describeCounterexample, findingFrom } from '../findings.js'
import { triagePrompt } from '../prompts.js'
import { triageSchema } from '../replies.js'
import type { Execution, Finding } from '../result.js'
import type { Subject } from '../subject.js'

/** Each counterexample as a finding. What happened is measured; a model says only how much it matters, and where. */
export async function executedFindings(
  ask: Asker,
  execution: Execution,
  { text, siblings }: Subject,
  listing: Listing,
): Promise<Finding[]> {
  if (execution.status !== 'executed' || execution.counterexamples.length === 0) return []
  const { target, counterexamples, reconstructions } = execution
  const summaries = counterexamples.map((found) => describeCounterexample(target.name, found))
  const { differences } = await ask.json(
    { step: 'triage', prompt: triagePrompt({ requirement: text, listing: listing.text, siblings }, summaries) },
    triageSchema(counterexamples.length, siblings),
  )
  return differences.map((difference, index) => {
    const support = { A: { runs: counterexamples[index]?.agreeing ?? 0, of: reconstructions } }
    return { ...findingFrom({ ...difference, summary: summaries[index] ?? '' }, support, listing), executed: true }
  })
}

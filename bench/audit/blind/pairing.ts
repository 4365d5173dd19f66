import type { Asker } from '../ask.js'
import { mergeFindings } from '../findings.js'
import { pairPrompt } from '../prompts.js'
import { pairingSchema } from '../replies.js'
import type { Finding } from '../result.js'

/** One list from the findings of both directions, where a behaviour that both surfaced stands once. */
export async function pairFindings(ask: Asker, a: Finding[], b: Finding[]): Promise<Finding[]> {
  if (a.length === 0 || b.length === 0) return [...a, ...b]
  const summaries = (findings: Finding[]): string[] => findings.map(({ summary }) => summary)
  const { pairs } = await ask.json(
    { step: 'pair', prompt: pairPrompt(summaries(a), summaries(b)) },
    pairingSchema(a.length, b.length),
  )
  const unpaired = new Set([...a, ...b])
  const both = pairs.flatMap((numbers) => {
    const [fromA, fromB] = [a[numbers.a - 1], b[numbers.b - 1]]
    if (!fromA || !fromB || !unpaired.has(fromA) || !unpaired.has(fromB)) return []
    unpaired.delete(fromA)
    unpaired.delete(fromB)
    return [mergeFindings(fromA, fromB)]
  })
  return [...both, ...unpaired]
}

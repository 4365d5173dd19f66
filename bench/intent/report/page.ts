import { intentDetailSchema, type IntentDetail } from '../measure/detail.js'
import type { Block } from '../../document/index.js'
import { textBlock, type Section } from '../../experiment/index.js'

export const section: Section = {
  task: (record) => {
    const detail = intentDetailSchema.safeParse(record.detail).data
    return [
      ...textBlock(detail?.thinRequest ? 'Request (flagged as too thin to be fair)' : 'Request', detail?.request),
      ...textBlock('Model-written', detail?.modelWritten?.join(', ')),
    ]
  },
  trial: (record) => {
    const detail = intentDetailSchema.safeParse(record.detail).data
    if (!detail) return undefined
    const checks = detail.checks?.map(
      ({ passed, evidence, problem }) =>
        `${passed ? 'passed' : 'failed'} (${evidence})${problem ? `: ${problem}` : ''}`,
    )
    return [
      ...textBlock('Question', detail.question),
      ...textBlock('Answer', detail.answer),
      ...textBlock('Directive', detail.directive),
      ...textBlock('How the agent ended', detail.agentEnd),
      ...textBlock('Checks', checks?.join('\n')),
      ...textBlock('Unintended changes', detail.unintended?.join(', ')),
      ...textBlock('Test files changed', detail.testFiles?.join(', ')),
      ...judgeBlocks(detail),
    ]
  },
}

function judgeBlocks({ judge }: IntentDetail): Block[] {
  if (!judge) return []
  const title = `Rubric, LLM-judged by ${judge.model}`
  if ('unavailable' in judge) return textBlock(title, `Unavailable: ${judge.unavailable}`)
  return [
    {
      kind: 'table',
      title,
      header: ['Line', 'Met', 'Why'],
      rows: judge.lines.map(({ line, met, reason }) => [line, met ? 'yes' : 'no', reason]),
    },
  ]
}

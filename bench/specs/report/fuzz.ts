import type { FuzzFailure, FuzzResult } from '../fuzz/fuzz.js'
import { codeBlock, count } from '../../text/index.js'

const FAILURES_SHOWN = 5
const PROBLEMS_SHOWN = 3

export function renderFuzz({ total, passed, failures }: FuzzResult): string {
  const hidden = failures.length - FAILURES_SHOWN
  return [
    ...failures.slice(0, FAILURES_SHOWN).map(renderFailure),
    ...(hidden > 0 ? [`${count(hidden, 'more failure')}; --json lists them all.`] : []),
    `${passed} of ${total} specs passed.`,
  ].join('\n\n')
}

function renderFailure({ seed, tier, problems, replay, shrunk }: FuzzFailure): string {
  const listed = (all: string[]): string[] => all.slice(0, PROBLEMS_SHOWN).map((problem) => `  - ${problem}`)
  return [
    `Seed ${seed} (tier ${tier}) fails with ${count(problems.length, 'problem')}:`,
    ...listed(problems),
    ...(shrunk ? [`Shrunk to this ${shrunk.name}:`, codeBlock(shrunk.text), ...listed(shrunk.problems)] : []),
    `Replay: ${replay}`,
  ].join('\n')
}

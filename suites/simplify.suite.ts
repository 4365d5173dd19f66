import { experiment, type Score, type Trial } from 'intentbench'
import { versioned } from '../bench/experiment/index.js'
import { evaluatePair, loadPairs, type BundledPair } from '../bench/simplify/index.js'

// Does the evaluator tell a real simplification from one that only looks like it?
//
// A task is two versions of a small project (fixtures/simplify), and a trial is one whole evaluation of them, with no
// model. It passes when the decision is the known one, for the known reason. The pairs reach all five decisions.
experiment('simplify', {
  instrument: 'simplify',
  tasks: await loadPairs(),
  arms: { evaluator: versioned('simplify arm 1', evaluate) },
  score: versioned('simplify score 1', score),
  deterministic: true,
  tokensPerTrial: 0,
  mockPasses: () => true,
})

function evaluate(pair: BundledPair, trial: Trial): ReturnType<typeof evaluatePair> {
  return evaluatePair(pair, trial.signal)
}

function score(
  { decision, reasons, deltas, findings }: Awaited<ReturnType<typeof evaluate>>,
  pair: BundledPair,
): Score {
  const because = decision === 'accepted' ? undefined : findings[0]?.code
  const passed = decision === pair.decision && because === pair.because
  return {
    passed,
    reason: passed ? undefined : `expected ${pair.decision}, and got ${decision}: ${reasons[0] ?? 'no reason'}`,
    detail: { decision, reasons, deltas },
  }
}

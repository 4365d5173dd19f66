import { experiment } from 'intentbench'
import { evaluatePair, loadPairs } from '../bench/simplify/index.js'

// Does the evaluator tell a real simplification from one that only looks like it?
//
// A task is two versions of a small project (fixtures/simplify), and a trial is one whole evaluation of them, with no
// model. It passes when the decision is the known one, for the known reason. The pairs reach all five decisions.
experiment('simplify', {
  tasks: await loadPairs(),
  arms: { evaluator: (pair, trial) => evaluatePair(pair, trial.signal) },
  score: ({ decision, reasons, deltas, findings }, pair) => {
    const because = decision === 'accepted' ? undefined : findings[0]?.code
    const passed = decision === pair.decision && because === pair.because
    return {
      passed,
      reason: passed ? undefined : `expected ${pair.decision}, and got ${decision}: ${reasons[0] ?? 'no reason'}`,
      detail: { decision, reasons, deltas },
    }
  },
  deterministic: true,
  tokensPerTrial: 0,
  mockPasses: () => true,
})

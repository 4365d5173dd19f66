import { experiment } from 'intentbench'
import { suiteOptions, versioned } from '../bench/experiment/index.js'
import { engineArms, scoreSpec, specsOptionsSchema, specTasks } from '../bench/specs/index.js'

const options = suiteOptions(specsOptionsSchema)

// Does a spec engine's checklist say what the spec says?
//
// A task is one of 32 specs whose requirements were planted among distractors. An arm is an engine: the built-in one,
// and any that `--engine` adds. A trial passes when every planted requirement comes back with its negation and its
// condition, and no distractor does. No model takes part.
experiment('specs', {
  instrument: 'specs',
  tasks: specTasks(options),
  arms: engineArms(options),
  score: versioned('specs score 1', scoreSpec),
  metrics: {
    score: { better: 'higher', scale: 'rate' },
    completePct: { better: 'higher', scale: 'rate', label: 'completeness' },
    qualityRatio: { better: 'higher', scale: 'rate', label: 'quality ratio' },
    gaps: { better: 'lower' },
  },
  deterministic: true,
  tokensPerTrial: 0,
  group: ({ tier, id }) => (tier === null ? id : `tier ${tier}`),
  content: ({ subject }) => [subject.specs.map(({ text }) => text), subject.reference],
  mockPasses: ({ tier }, { arm }) => (arm === 'builtin' && tier !== null ? true : undefined),
})

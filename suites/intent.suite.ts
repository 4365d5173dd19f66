import { experiment } from 'intentbench'
import { intentExperiment, intentLayer, mapAndAnswer } from 'intentbench/intent'

// Does an intent layer between a messy request and a coding agent make the agent better?
//
// A task is a repository and a request such as "fix it" (fixtures/intent/tasks). Every arm gives the same agent a
// fresh copy; they differ only in what the agent is told. A trial passes when the task's hidden checks pass and
// nothing unintended changed. A judge, blind to the arm, scores the rubric apart from that.
experiment(
  'intent',
  await intentExperiment({
    arms: {
      // The request, verbatim.
      A: {},
      // A directive compiled from the request and a map of the repository, after at most one question to the user.
      B: { layer: intentLayer },
      // The request, B's map and the user's answer. It tells the layer's effect from the answer's.
      C: { layer: mapAndAnswer },
    },
    defaultArms: ['A', 'B'],
  }),
)

import { isReplaceableTest, sealed, writeWhole } from '../../files/index.js'
import { generatedTests } from '../comparison/generated-test.js'
import { renderEvaluation, evaluationInFull } from '../report/evaluation.js'
import type { Decision } from '../decision/finding.js'
import type { EvaluateOptions } from '../evaluate.js'
import type { EvaluationPlan } from '../plan/plan.js'
import type { Report } from '../result.js'
import { ArtifactFolder } from '../store/store.js'
import { exitCodes, finish, print, printJson, tell, type ExitCode } from '../../terminal/index.js'

const EXIT_CODES: Record<Decision, ExitCode> = {
  invalid: exitCodes.badInput,
  baseline_ineligible: exitCodes.incomplete,
  rejected: exitCodes.failed,
  incomplete: exitCodes.incomplete,
  accepted: exitCodes.done,
}

/** With `out`, the decision is shown only once all that it rests on is stored. A tree that cannot be captured has no plan. */
export async function evaluateAndShow(
  plan: EvaluationPlan | null,
  options: { out?: string; json?: boolean },
  evaluation: (options: EvaluateOptions) => Report | Promise<Report>,
): Promise<void> {
  const store = options.out === undefined ? undefined : new ArtifactFolder(options.out, 'evaluation')
  if (plan) store?.writeJson('plan.json', plan)
  const report = await evaluation({ store, announce: tell })
  for (const [path, text] of generatedTests(report.coverage?.functions ?? [])) {
    if (store) store.write(path, text)
    else if (isReplaceableTest(path)) writeWhole(path, sealed(text))
    else tell(`${path} holds your own changes, so it stays as it is. Delete it to get a new one.`)
  }
  store?.finalize(report, evaluationInFull(report))
  if (options.json) printJson(report)
  else print(renderEvaluation(report))
  finish(EXIT_CODES[report.decision])
}

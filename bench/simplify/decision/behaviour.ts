import { clipText, count, listSome, oneLine } from '../../text/index.js'
import type { CheckResult } from '../checks/behaviour.js'
import type { CheckOutcome } from '../checks/outcome.js'
import type { Profile } from '../profile.js'
import { effectOf, finding, withCure, type Objection } from './finding.js'

const LONGEST_QUOTE = 300

export function behaviourFindings(checks: readonly CheckResult[], rules: Profile['rules']): Objection[] {
  return checks.flatMap((check) => [
    ...onBaseline(check),
    ...onCandidate(check),
    ...onOwnTests(check, effectOf(rules.own_tests)),
    ...limitsOf(check),
  ])
}

/** Even an optional check must pass here: otherwise nothing shows what behaviour there was to keep. */
function onBaseline({ id, baseline: { status, summary } }: CheckResult): Objection[] {
  if (status === 'passed') return []
  const effect = status === 'invalid' ? 'invalid' : 'baseline_ineligible'
  return [finding(effect, `baseline_${status}`, `On the baseline, check "${id}" ${summary}.`)]
}

function onCandidate({ id, required, candidate }: CheckResult): Objection[] {
  if (!candidate || candidate.status === 'passed') return []
  const { status, summary, failures: [first] = [] } = candidate
  const said = first ? ` The first says: ${clipText(oneLine(first.message), LONGEST_QUOTE)}` : ''
  const unproven = required ? 'incomplete' : 'warning'
  const effect = status === 'invalid' ? 'invalid' : status === 'failed' ? 'rejected' : unproven
  return [finding(effect, `candidate_${status}`, `On the candidate, check "${id}" ${summary}.${said}`)]
}

/** The baseline's tests show that behaviour was kept. These show whether it stays guarded once the change lands. */
function onOwnTests({ id, required, baseline, own_tests: own }: CheckResult, effect: Objection['effect']): Objection[] {
  if (!own || own.status === 'passed') return []
  const message = `With the candidate's own tests, check "${id}" ${own.summary}.`
  if (own.status === 'invalid') return [finding('invalid', 'own_tests_invalid', message)]
  if (looksRenamed(own, baseline)) {
    return [finding('warning', 'tests_replaced', `${message} At least as many new tests pass, so they may be renamed.`)]
  }
  const code = own.status === 'missing' ? 'tests_removed' : `own_tests_${own.status}`
  return withCure([finding(required ? effect : 'warning', code, message)], 'own_tests')
}

function looksRenamed(own: CheckOutcome, baseline: CheckOutcome): boolean {
  return own.status === 'missing' && own.skipped.length === 0 && own.passed >= baseline.passed
}

function limitsOf({ id, left_out: leftOut, baseline, candidate }: CheckResult): Objection[] {
  const skips = `The baseline skips ${count(leftOut.length, 'test')}, left out of check "${id}": ${listSome(leftOut)}.`
  const cut = `The log of check "${id}" went over its budget, and lost its middle.`
  return [
    ...(leftOut.length > 0 ? [finding('note', 'baseline_skips', skips)] : []),
    ...(baseline.log_truncated || candidate?.log_truncated ? [finding('note', 'log_truncated', cut)] : []),
  ]
}

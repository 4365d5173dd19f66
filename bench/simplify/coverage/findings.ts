import { count, listSome } from '../../text/index.js'
import type { Compared } from '../comparison/compare.js'
import { describeDifference, testFileOf } from '../comparison/generated-test.js'
import { effectOf, finding, some, withCure, type Objection } from '../decision/finding.js'
import type { Profile } from '../profile.js'
import type { ChangeCoverage } from './examine.js'
import { lineRanges } from './unreached.js'

const DOUBTS: Partial<Record<Compared['status'], (reason?: string) => string>> = {
  unsteady: (call) =>
    `${call} has one outcome on the baseline, and several on the candidate. Look for state that is now kept between calls, or for the order of a set.`,
  unanswered: (reason) =>
    `Only the baseline finishes ${reason}. Look for a loop or a recursion that no longer ends, or for a misspelt name.`,
}

export function coverageFindings(
  coverage: ChangeCoverage,
  { coverage: rule = 'require', load_probe: loading }: Profile['rules'],
): Objection[] {
  const { not_loaded: notLoaded, functions } = coverage
  const unloaded = finding(
    effectOf(loading),
    'changes_not_loaded',
    `The checks never load ${listSome(notLoaded)}, so they do not test the change there. If they run a build, make building part of the command.`,
  )
  return [
    ...functions.flatMap(differenceIn),
    ...(rule === 'off' ? [] : [...gapsIn(coverage, effectOf(rule)), ...limitsOf(coverage)]),
    ...(loading !== 'off' && notLoaded.length > 0 ? [unloaded] : []),
  ]
}

function differenceIn(compared: Compared): Objection[] {
  const { name, path, line, counterexample } = compared
  if (!counterexample) return []
  return [
    finding(
      'rejected',
      'behaviour_differs',
      `${path}:${line}: ${describeDifference(name, counterexample)}. A test for it: ${testFileOf(compared)}.`,
    ),
  ]
}

function gapsIn(
  { unreached, unmeasured, edited_expectations: edited, dropped_output: dropped = [], functions }: ChangeCoverage,
  effect: Objection['effect'],
): Objection[] {
  const places = unreached.map(
    ({ side, path, lines }) => `${path}:${lineRanges(lines)}${side === 'baseline' ? ' (removed)' : ''}`,
  )
  const lead =
    edited.length > 0
      ? `Expected results were edited in ${listSome(edited)}, so the tests prove nothing, and the comparison did not confirm`
      : 'Neither the tests nor the comparison of old and new confirmed'
  const cure = 'Add a test to the baseline, or give --coverage report (rules.coverage in a profile).'
  return [
    ...(places.length > 0
      ? [finding(effect, 'changes_not_reached', `${lead} this changed code: ${places.join('; ')}. ${cure}`)]
      : []),
    ...functions.flatMap(({ status, path, line, reason }) => {
      const doubt = DOUBTS[status]?.(reason)
      return doubt === undefined ? [] : finding(effect, `candidate_${status}`, `${path}:${line}: ${doubt}`)
    }),
    ...withCure(
      some(dropped, effect, 'output_dropped', 'The candidate drops a print or a log call of the baseline'),
      'coverage',
    ),
    ...some(unmeasured, effect, 'changes_not_measured', 'What ran is unknown in files that do not parse'),
  ]
}

function limitsOf({ sites, by_tests: byTests, by_comparison: byComparison, functions }: ChangeCoverage): Objection[] {
  const having = (wanted: Compared['status']): Compared[] => functions.filter(({ status }) => status === wanted)
  const [same, unsure, uncalled] = [having('same'), having('unsure'), having('not_callable')]
  const inputs = same.reduce((sum, each) => sum + each.inputs, 0)
  const covered = `Of ${sites} changed or removed statements and branches, the tests ran ${byTests}, and the comparison ${byComparison} more. Old and new agree in ${count(same.length, 'function')}, on ${count(inputs, 'input')}.`
  const differ =
    "Old and new differ, but only in private code, in an instance's fields or on inputs that may not be allowed"
  const [names, reasons] = [unsure.map(({ name }) => name), uncalled.map(({ name, reason }) => `${name} (${reason})`)]
  return [
    ...(sites > 0 ? [finding('note', 'covered', covered)] : []),
    ...some(names, 'note', 'private_difference', differ),
    ...some(reasons, 'note', 'not_callable', 'Old and new could not be called side by side'),
  ]
}

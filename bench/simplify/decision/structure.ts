import { sum } from '../../stats/index.js'
import { count } from '../../text/index.js'
import type { Api, ApiChange } from '../api/compare.js'
import { dataNamedByTests } from '../coverage/expectations.js'
import type { Strictness } from '../profile.js'
import type { Move } from '../source/moved-code.js'
import { isSetAside, isSource } from '../source/scope.js'
import { filesOf, pathsOf, type Changes, type Pair, type Snapshot } from '../source/snapshot.js'
import { effectOf, finding, some, type Objection } from './finding.js'

const MOST_API_CHANGES = 20
const API_CURE = 'If the change of API is meant, give --api report (rules.api in a profile).'

export function apiFindings({ changes, unread }: Api, rule: Strictness): Objection[] {
  const describe = ({ path, name, change }: ApiChange): string => `${name} in ${path} ${change}`
  const effect = rule === 'require' ? 'rejected' : 'warning'
  const visible = changes.filter(({ internal, unsure }) => !internal && !unsure).map(describe)
  const undecided = changes.filter(({ internal, unsure }) => !internal && unsure).map(describe)
  const internal = changes.filter((change) => change.internal).map(describe)
  const more = visible.length - MOST_API_CHANGES
  return [
    ...visible.slice(0, MOST_API_CHANGES).map((text) => finding(effect, 'api_changed', `Public API: ${text}.`)),
    ...some(
      undecided,
      effectOf(rule),
      'api_undecided',
      'Only a compiler could tell whether these changes of public types break users',
    ),
    ...(rule === 'require' && visible.length + undecided.length > 0 ? [finding('note', 'api_rule', API_CURE)] : []),
    ...(more > 0 ? [finding(effect, 'api_changed', `Public API: ${count(more, 'more change')}.`)] : []),
    ...some(internal, 'note', 'api_internal', 'In internal modules'),
    ...some(unread, rule === 'require' ? 'incomplete' : 'note', 'api_unread', 'A syntax error hides the API of'),
  ]
}

export function moveFindings(moves: readonly Move[]): Objection[] {
  return moves.map(({ path, class: place, evidence }) =>
    finding(
      'incomplete',
      'code_moved',
      `Code moved to ${path}, which is not measured (${place}): ${evidence}. Bring it into the product's scope.`,
    ),
  )
}

/** Code that was rewritten on its way out of the product leaves no trace but its size. */
export function growthFindings({ baseline, candidate }: Pair<Snapshot>, moves: readonly Move[]): Objection[] {
  const productSize = (tree: Snapshot): number => sum(filesOf(tree, 'product').map(({ bytes }) => bytes.length))
  if (moves.length > 0 || productSize(candidate) >= productSize(baseline)) return []
  const sizes = new Map([...baseline.files, ...baseline.excluded].map(({ path, bytes }) => [path, bytes.length]))
  const grown = [...candidate.files, ...candidate.excluded]
    .filter((file) => isSetAside(file.class) && isSource(file.path) && file.bytes.length > (sizes.get(file.path) ?? 0))
    .map(({ path }) => path)
  return some(grown, 'warning', 'unmeasured_growth', 'The product shrank, but code that is not measured grew')
}

/** Expected results may lie outside the tests' scope, where a candidate can edit them to fit. */
export function testDataFindings(baseline: Snapshot, { modified }: Changes): Objection[] {
  const lead =
    "The tests name files that the candidate edited. If these hold expected results, add them to the tests' scope"
  return some(dataNamedByTests(baseline, modified), 'warning', 'test_data_changed', lead)
}

export function changeFindings(changes: Record<'product' | 'tests' | 'other', Changes>, links: string[]): Objection[] {
  const unchanged = pathsOf(changes.product).length === 0
  return [
    ...(unchanged ? [finding('note', 'product_unchanged', 'No product file changed.')] : []),
    ...some(pathsOf(changes.tests), 'warning', 'tests_changed', "Tests changed, and the baseline's ran on both sides"),
    ...some(pathsOf(changes.other), 'note', 'unmeasured_changes', 'Changed, but not measured'),
    ...some(links, 'note', 'links', 'Symbolic links, copied as links and not measured'),
  ]
}

/** A checkout can end lines otherwise than the files on disk do, which would pass for a change in size. */
export function lineEndingFindings({ baseline, candidate }: Pair<Snapshot>): Objection[] {
  const hadCrlf = new Map(filesOf(baseline, 'product').map(({ path, bytes }) => [path, bytes.includes('\r\n')]))
  const paths = filesOf(candidate, 'product')
    .filter(({ path, bytes }) => hadCrlf.get(path) === !bytes.includes('\r\n') && bytes.includes('\n'))
    .map(({ path }) => path)
  return some(paths, 'warning', 'line_endings', 'The byte figures include a change of line endings in')
}

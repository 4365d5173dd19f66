import { heading, list, paragraph, type Block } from '../../document/index.js'
import { count, listSome, plain } from '../../text/index.js'
import type { Compared } from '../comparison/compare.js'
import type { Delta } from '../metrics/deltas.js'
import type { Report } from '../result.js'
import { pathsOf, type Changes } from '../source/snapshot.js'

const FILES_NAMED = 20

/** What shrank, by the measure that layout cannot move. Comments and dependencies are told apart. */
export function savingsOf({ deltas, dependencies }: Pick<Report, 'deltas' | 'dependencies'>): string {
  const [code, comments] = [deltas['code_tokens'], deltas['comment_words']]
  if (!code || code.delta === null) return ''
  const by = ({ delta, percent }: Delta, unit: string): string =>
    `${(delta ?? 0) < 0 ? 'shrank' : 'grew'} by ${count(Math.abs(delta ?? 0), unit)}${percent === null ? '' : ` (${plain(Math.abs(percent))}%)`}`
  const size = code.delta === 0 ? 'has as many tokens as before' : by(code, 'token')
  return [
    code.delta < 0 ? `The code ${size}.` : `Nothing shrank: the code ${size}.`,
    ...(comments?.delta ? [`Apart from that, comments ${by(comments, 'word')}.`] : []),
    ...(dependencies?.added.length ? [`New dependencies: ${listSome(dependencies.added)}.`] : []),
    ...(dependencies?.removed.length ? [`Dependencies dropped: ${listSome(dependencies.removed)}.`] : []),
  ].join(' ')
}

/** What was looked at, and what was not. */
export function coveredBlocks(report: Pick<Report, 'changes' | 'coverage' | 'api'>): Block[] {
  const { changes, coverage, api } = report
  if (!changes) return []
  return [
    heading('What the evidence covered'),
    list([
      ...filesLine('Product files', changes.product),
      ...filesLine('Test files', changes.tests),
      ...filesLine('Other files, which are not measured', changes.other),
      ...(coverage ? reachLines(coverage) : ['What ran was not measured, and old was not called against new.']),
      api
        ? `Public API: compared, with ${count(api.changes.filter(({ internal }) => !internal).length, 'change')}.`
        : 'Public API: not compared.',
    ]),
    ...(coverage ? [paragraph('A line that ran may still be wrong for an input that was not tried.')] : []),
  ]
}

function filesLine(label: string, changes: Changes): string[] {
  const markOf = (path: string): string =>
    changes.added.includes(path) ? ' (new)' : changes.removed.includes(path) ? ' (deleted)' : ''
  const paths = pathsOf(changes).map((path) => path + markOf(path))
  return paths.length > 0 ? [`${label}: ${listSome(paths, FILES_NAMED)}.`] : []
}

function reachLines({
  sites,
  by_tests: byTests,
  by_comparison: byComparison,
  functions,
}: NonNullable<Report['coverage']>): string[] {
  const same = functions.filter(({ status }) => status === 'same')
  const inputsOf = ({ name, inputs }: Compared): string => `${name} (${count(inputs, 'input')})`
  return [
    sites === 0
      ? 'No changed statement or branch had to run.'
      : `Changed or removed statements and branches: ${sites}. The tests ran ${byTests}, the comparison ${byComparison} more, and nothing confirmed ${sites - byTests - byComparison}.`,
    ...(same.length > 0 ? [`Old and new agree in ${listSome(same.map(inputsOf), FILES_NAMED)}.`] : []),
  ]
}

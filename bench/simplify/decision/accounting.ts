// Changes that passing tests say nothing of.
import { canProbe } from '../../project/index.js'
import { count } from '../../text/index.js'
import type { LostAssertion } from '../checks/lost-assertions.js'
import type { Dependencies } from '../dependencies/compare.js'
import type { Analyze } from '../metrics/analysis.js'
import type { Strictness } from '../profile.js'
import { isSource, type Classify } from '../source/scope.js'
import { filesOf, pathsOf, type Changes, type Pair, type Snapshot } from '../source/snapshot.js'
import { effectOf, some, withCure, type Objection } from './finding.js'

/** Code in languages that nothing here parses. */
const OTHER_CODE =
  /\.(?:vue|svelte|astro|rb|php|cs|fs|kts?|swift|scala|mm?|exs?|erl|hs|ml|clj|lua|pl|r|jl|dart|zig|sh|bash|ps1|sql|pyx|pyw|coffee|ejs|hbs|j2|jinja2?)$/i

/** What the tests alone would have to vouch for. */
function unchecked(items: readonly string[], rule: Strictness, code: string, lead: string): Objection[] {
  return withCure(some(items, effectOf(rule), code, lead), 'coverage', 'If the tests are enough')
}

/** The grammars refuse a little valid code, so an error is not enough to reject. */
export async function syntaxFindings(trees: Pair<Snapshot>, analyze: Analyze, rule: Strictness): Promise<Objection[]> {
  const brokenIn = async (tree: Snapshot): ReturnType<Analyze> =>
    (await analyze(filesOf(tree, 'product'))).filter(({ syntaxError }) => syntaxError !== undefined)
  const known = new Set((await brokenIn(trees.baseline)).map(({ path }) => path))
  const places = (await brokenIn(trees.candidate))
    .filter(({ path }) => !known.has(path))
    .map(({ path, syntaxError }) => `${path}:${syntaxError}`)
  return some(places, effectOf(rule), 'syntax_error', 'The candidate has a new syntax error at')
}

/** Changed code in which no probe can show what ran. A file in another language counts where a script would be product. */
export function unverifiedFindings(
  changes: Record<'product' | 'other', Changes>,
  classify: Classify,
  rule: Strictness,
): Objection[] {
  const paths = [
    ...pathsOf(changes.product).filter((path) => !canProbe(path) && (isSource(path) || OTHER_CODE.test(path))),
    ...pathsOf(changes.other).filter((path) => OTHER_CODE.test(path) && classify(`${path}.js`) === 'product'),
  ]
  const removed = new Set([...changes.product.removed, ...changes.other.removed])
  const named = paths.map((path) => (removed.has(path) ? `${path} (deleted)` : path))
  return unchecked(
    named,
    rule,
    'changes_not_verified',
    'Code changed in a language in which what ran cannot be measured',
  )
}

export function inputFindings(paths: readonly string[], rule: Strictness): Objection[] {
  const lead = 'Nothing shows that the product behaves as before with these changed files, which it may read'
  return unchecked(paths, rule, 'data_changed', lead)
}

export function versionFindings(names: readonly string[], rule: Strictness): Objection[] {
  const lead = 'Both sides ran with the installed version of these dependencies, but the candidate asks for another'
  return unchecked(names, rule, 'versions_changed', lead)
}

export function assertionFindings(lost: readonly LostAssertion[], rule: Strictness): Objection[] {
  const places = lost.map(({ path, line }) => `${path}:${line}`)
  const lead = `The candidate's tests drop or disable ${count(lost.length, 'assertion')} of the baseline`
  return withCure(some(places, effectOf(rule), 'assertions_lost', lead), 'own_tests')
}

export function dependencyFindings({ added, undeclared }: Dependencies): Objection[] {
  const imports = undeclared.map(({ path, name }) => `${name} in ${path}`)
  return [
    ...some(
      imports,
      'incomplete',
      'import_undeclared',
      'Declare these imports as dependencies, since users may not have them',
    ),
    ...some(added, 'warning', 'dependencies_added', 'The figures leave out the code of new dependencies'),
  ]
}

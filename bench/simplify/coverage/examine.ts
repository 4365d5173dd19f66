import { z } from 'zod'
import { programText } from '../../files/index.js'
import type { ProbeRequest } from '../../project/index.js'
import { limitMs, type Announce, type CheckResult } from '../checks/behaviour.js'
import type { CheckRunner, ProbedCopy } from '../checks/check-runner.js'
import type { Subject } from '../checks/execute.js'
import { callerFor } from '../comparison/caller.js'
import { compare, comparedSchema, type Comparison } from '../comparison/compare.js'
import { isPythonFile, type Target } from '../comparison/target.js'
import type { Analyze } from '../metrics/analysis.js'
import type { Frozen } from '../plan/freeze.js'
import { sides, type Pair, type Side } from '../source/snapshot.js'
import { affectedBy, targetOf } from './affected.js'
import { changedCode, pairOf, type ChangedCode, type ChangedSite } from './changed-code.js'
import { doubtedUnits, droppedOutput, isShownByLoading } from './doubts.js'
import { editedExpectations } from './expectations.js'
import { Outlines, type Unit } from './outline.js'
import { publicRoutes } from './public-routes.js'
import { seriesTargetOf, statefulAmong } from './stateful.js'
import { reachOf, reachSchema } from './unreached.js'

export const coverageSchema = reachSchema.extend({
  /** Changed files that the baseline's tests never load on the candidate. */
  not_loaded: z.array(z.string()),
  /** Changed files that could not be given probes. */
  unmeasured: z.array(z.string()),
  /** Files with expected results that were edited too. The tests then vouch for nothing that they reach. */
  edited_expectations: z.array(z.string()),
  /** The baseline's prints and log calls that are gone, where no comparison shows the same output. */
  dropped_output: z.array(z.string()).optional(),
  functions: z.array(comparedSchema),
})
export type ChangeCoverage = z.infer<typeof coverageSchema>

interface Context {
  runner: CheckRunner
  subjects: Pair<Subject>
  checks: readonly CheckResult[]
  analyze: Analyze
  announce: Announce
}

/** Finds what the change touched, runs the tests with probes in it, and calls old against new. */
export async function examineCoverage(frozen: Frozen, context: Context): Promise<ChangeCoverage> {
  const { trees, plan } = frozen
  const outlines = pairOf((side) => new Outlines(trees[side]))
  const routeOf = await publicRoutes(trees.baseline, context.analyze)
  const changed = await changedCode(outlines, (unit) => routeOf(unit) !== undefined)
  const expectations = editedExpectations(frozen)
  const found = { not_loaded: [], unmeasured: changed.unread, edited_expectations: expectations, functions: [] }
  if (sides.every((side) => changed.paths[side].length === 0))
    return { ...found, ...reachOf(changed.sites, () => undefined) }

  const affected = plan.profile.rules.coverage === 'off' ? [] : await affectedBy(changed, outlines)
  const stateful = await statefulAmong(affected, outlines.baseline, routeOf)
  const recorded = [
    ...affected.flatMap(({ unit, maker }) => (maker ? [unit, maker] : [unit])),
    ...stateful.flatMap(({ members }) => members.map(({ unit }) => unit)),
  ]
  const opened: ProbedCopy[] = []
  const probed = async (side: Side, units: Unit[]): Promise<ProbedCopy> => {
    const copy = await context.runner.probed(context.subjects[side], requestFor(side, changed, units))
    opened.push(copy)
    for (const [at, check] of plan.profile.checks.entries()) {
      context.announce(`Measuring what ${check.id} runs on ${side}`)
      await copy.run(check, limitMs(check, plan.profile, context.checks[at]?.baseline))
    }
    return copy
  }
  try {
    const copies = { baseline: await probed('baseline', recorded), candidate: await probed('candidate', []) }
    const tested = pairOf((side) => copies[side].probes.read())
    const known = { changed, outlines, routeOf, coverage: tested.baseline }
    const single = await Promise.all(affected.map((each) => targetOf(each, known)))
    const series = await Promise.all(stateful.map((each) => seriesTargetOf(each, known)))
    const targets = [...single.flatMap((target) => target ?? []), ...series]
    const byTests = pairOf(
      (side) =>
        new Set(
          [...tested[side]].flatMap(([path, sites]) =>
            sites.filter(({ ran }) => ran).map(({ probe }) => `${probe} ${path}`),
          ),
        ),
    )
    const notLoaded = pairOf((side) => changed.paths[side].filter((path) => !byTests[side].has(`0 ${path}`)))
    if (targets.length > 0) context.announce('Calling old against new')
    const { functions, hits, suspects } = await compareAll(
      targets,
      copies,
      expectations.length > 0 ? changed.paths : notLoaded,
    )
    const byComparison = pairOf((side) => new Set(hits[side]))
    const results = { targets, functions }
    const suspected = stateful.filter((_, at) => suspects.some((target) => target === series[at]))
    const isDoubted = doubtedUnits(changed, results, suspected)
    const isCompared = (side: Side, each: ChangedSite): boolean =>
      byComparison[side].has(`${copies[side].probes.paths.indexOf(each.path)}:${each.site.probe}`) &&
      (each.site.probe !== 0 || isShownByLoading(each, results))
    const reach = reachOf(changed.sites, (side, each) => {
      if (isDoubted(each.unit)) return undefined
      if (expectations.length === 0 && byTests[side].has(`${each.site.probe} ${each.path}`)) return 'tests'
      return isCompared(side, each) ? 'comparison' : undefined
    })
    const dropped = droppedOutput(changed, outlines, (each) => isCompared('baseline', each))
    // That a mere caller could not be called is of no interest.
    const listed = functions.filter(
      ({ status, name, path }) =>
        status !== 'not_callable' ||
        targets.some((each) => each.isChanged && each.label === name && each.path === path),
    )
    return { ...found, ...reach, not_loaded: notLoaded.candidate, dropped_output: dropped, functions: listed }
  } finally {
    for (const copy of opened) copy.dispose()
  }
}

/** Only the changed code gets probes, so that the tests stay about as fast. */
function requestFor(side: Side, changed: ChangedCode, recorded: readonly Unit[]): ProbeRequest {
  const entries = new Set(recorded.map(({ path, entry }) => `${entry} ${path}`))
  const sites = new Set(
    changed.sites[side].flatMap(({ path, site, entry }) => [`${site.probe} ${path}`, `${entry?.probe} ${path}`]),
  )
  return {
    files: [...changed.paths[side], ...recorded.map(({ path }) => path)],
    only: (path, probe) => sites.has(`${probe} ${path}`),
    record: {
      wanted: (path, start) => entries.has(`${start} ${path}`),
      encoders: { javascript: programText('simplify/encode.js'), python: programText('simplify/encode.py') },
    },
  }
}

/** `toLoad` are loaded too, which runs their top-level code. */
async function compareAll(
  targets: readonly Target[],
  copies: Pair<ProbedCopy>,
  toLoad: Pair<string[]>,
): Promise<Comparison> {
  const all: Comparison = { functions: [], hits: pairOf(() => []), suspects: [] }
  for (const isPython of [false, true]) {
    const callers = pairOf((side) => callerFor(copies[side].version(), isPython))
    const { functions, hits, suspects } = await compare(
      targets.filter(({ path }) => isPythonFile(path) === isPython),
      callers,
    )
    all.functions.push(...functions)
    all.suspects.push(...suspects)
    await Promise.all(
      sides.map(async (side) => {
        const paths = toLoad[side].filter((path) => isPythonFile(path) === isPython)
        const columns = await callers[side](
          paths.map((path) => ({ route: { path, name: '', exported: true }, calls: [] })),
        )
        const loaded = paths.filter((_, at) => 'outcomes' in (columns[at] ?? {}))
        all.hits[side] = all.hits[side].concat(
          hits[side],
          loaded.map((path) => `${copies[side].probes.paths.indexOf(path)}:0`),
        )
      }),
    )
  }
  return all
}

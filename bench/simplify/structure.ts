import { compareApi } from './api/compare.js'
import { testDigests } from './checks/baseline-tests.js'
import { lostAssertions } from './checks/lost-assertions.js'
import {
  assertionFindings,
  dependencyFindings,
  inputFindings,
  syntaxFindings,
  unverifiedFindings,
  versionFindings,
} from './decision/accounting.js'
import { finding, type Objection } from './decision/finding.js'
import { metricFindings } from './decision/metrics.js'
import {
  apiFindings,
  changeFindings,
  growthFindings,
  lineEndingFindings,
  moveFindings,
  testDataFindings,
} from './decision/structure.js'
import { changedVersions, compareDependencies } from './dependencies/compare.js'
import { metricsClaimed, type Claim } from './imported.js'
import type { Analyze } from './metrics/analysis.js'
import { compareMetrics } from './metrics/deltas.js'
import { measurePair, obstacleOf } from './metrics/folders.js'
import type { Measurement } from './metrics/measure.js'
import type { Frozen } from './plan/freeze.js'
import type { EvaluationPlan } from './plan/plan.js'
import type { Report } from './result.js'
import { findMovedCode } from './source/moved-code.js'
import { editedInputs } from './source/read-by-product.js'
import { classifier } from './source/scope.js'
import { changesBetween, digestsOf, filesOf, type Pair, type Side, type Snapshot } from './source/snapshot.js'
import type { Store } from './store/store.js'

const HOTSPOTS = 10

type Structure = Pick<Report, 'deltas' | 'api' | 'dependencies' | 'changes' | 'moved' | 'baseline' | 'candidate'>

/** All that can be said of a pair without running it. */
export async function examineStructure(
  { plan, trees }: Frozen,
  {
    claims,
    store,
    analyze,
    signal,
  }: { claims: readonly Claim[]; store: Store; analyze: Analyze; signal?: AbortSignal | undefined },
): Promise<{ structure: Structure; findings: Objection[] }> {
  const { profile } = plan
  const measured = await measurePair(trees, analyze, signal)
  const baseline = record('baseline', plan, measured.baseline, claims, store)
  const candidate = record('candidate', plan, measured.candidate, claims, store)
  const moved = findMovedCode(trees, plan.candidate.source.root)
  const obstacle = obstacleOf(trees, moved)
  const deltas = compareMetrics({ baseline: baseline.metrics, candidate: candidate.metrics }, obstacle)
  const api = profile.rules.api === 'off' ? null : await compareApi(trees, analyze)
  const changes = changesOf(trees)
  const dependencies = await compareDependencies(trees, analyze)
  const { coverage = 'require', own_tests: ownTests } = profile.rules
  const links = [...trees.baseline.files, ...trees.candidate.files].filter(({ kind }) => kind === 'link')
  const nothingMeasured = `Nothing was measured: ${obstacle}. Check the scope's product globs.`
  const findings = [
    ...(obstacle !== undefined && moved.length === 0 ? [finding('incomplete', 'no_product', nothingMeasured)] : []),
    ...(await syntaxFindings(trees, analyze, coverage)),
    ...unverifiedFindings(changes, classifier(profile.scope, plan.within), coverage),
    ...inputFindings(editedInputs(trees), coverage),
    ...(ownTests === 'off' ? [] : assertionFindings(await lostAssertions(trees), ownTests)),
    ...versionFindings(changedVersions(trees), coverage),
    ...dependencyFindings(dependencies),
    ...moveFindings(moved),
    ...growthFindings(trees, moved),
    ...testDataFindings(trees.baseline, changes.other),
    ...lineEndingFindings(trees),
    ...metricFindings(deltas, profile),
    ...(api ? apiFindings(api, profile.rules.api) : []),
    ...changeFindings(changes, [...new Set(links.map(({ path }) => path))]),
  ]
  return { structure: { deltas, api, dependencies, changes, moved, baseline, candidate }, findings }
}

/** Stores one side's raw measurements, and gives its part of the report. */
function record(
  side: Side,
  plan: EvaluationPlan,
  { metrics, functions, duplication }: Measurement,
  claims: readonly Claim[],
  store: Store,
): NonNullable<Report[Side]> {
  const own = claims.filter((claim) => claim.side === side)
  const raw: Record<string, object> = { complexity: { functions }, duplication }
  for (const [name, content] of Object.entries(raw))
    store.writeJson(`${side}/${name}.json`, { schema_version: 1, ...content })
  for (const claim of own) store.writeJson(`${side}/imported/${claim.kind}.json`, claim)
  const measured = metrics.map((metric) => {
    const [group = ''] = metric.key.split('.', 1)
    return { ...metric, scope_hash: plan.scope_hash, artifact: group in raw ? `${side}/${group}.json` : 'plan.json' }
  })
  const { source, source_hash } = plan[side]
  return {
    source_hash,
    commit: source.kind === 'commit' ? source.commit : null,
    metrics: [...measured, ...own.flatMap(metricsClaimed)],
    hotspots: functions.slice(0, HOTSPOTS),
  }
}

function changesOf({ baseline, candidate }: Pair<Snapshot>): NonNullable<Report['changes']> {
  const product = (tree: Snapshot): Record<string, string> => digestsOf(filesOf(tree, 'product'))
  const other = (tree: Snapshot): Record<string, string> =>
    digestsOf([...tree.files, ...tree.excluded].filter((file) => file.class !== 'product' && file.class !== 'tests'))
  return {
    product: changesBetween(product(baseline), product(candidate)),
    tests: changesBetween(testDigests(baseline), testDigests(candidate)),
    other: changesBetween(other(baseline), other(candidate)),
  }
}

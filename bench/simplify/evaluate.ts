import { secretRedactor, shellQuote } from '../text/index.js'
import {
  allPassed,
  checkBehaviour,
  subjectsOf,
  type Announce,
  type CheckResult,
  type Subjects,
} from './checks/behaviour.js'
import { CheckRunner } from './checks/check-runner.js'
import { examineCoverage, type ChangeCoverage } from './coverage/examine.js'
import { coverageFindings } from './coverage/findings.js'
import { behaviourFindings } from './decision/behaviour.js'
import { conclude, finding } from './decision/finding.js'
import { foreignClaims, type Claim } from './imported.js'
import { analyzer, type Analyze } from './metrics/analysis.js'
import { refreeze, type Frozen } from './plan/freeze.js'
import type { EvaluationPlan } from './plan/plan.js'
import { invalidReport, reportSchema, type Report } from './result.js'
import { DISCARD, type Store } from './store/store.js'
import { examineStructure } from './structure.js'

export interface EvaluateOptions {
  /** Where raw output goes. By default it is not kept. */
  store?: Store
  claims?: readonly Claim[]
  /** Real paths of the claims' files, which may have been written into a tree since it was planned. */
  omit?: string[]
  announce?: Announce
  signal?: AbortSignal | undefined
}

/** Evaluates a plan that was made earlier, if all is still as it was then. */
export async function runPlan(plan: EvaluationPlan, options: EvaluateOptions = {}): Promise<Report> {
  const now = await refreeze(plan, omitted(options))
  return 'mismatches' in now ? invalidReport(now.mismatches, plan.plan_hash) : evaluate(now, options)
}

export async function evaluate(frozen: Frozen, options: EvaluateOptions = {}): Promise<Report> {
  const { store = DISCARD, claims = [], announce = () => {}, signal } = options
  const { plan } = frozen
  const started = performance.now()
  const foreign = foreignClaims(claims, plan)
  if (foreign.length > 0) return invalidReport(foreign, plan.plan_hash)
  const subjects = await subjectsOf(frozen)
  for (const line of workloadsOf(plan, subjects)) announce(line)
  const analyze = analyzer()
  const { structure, findings } = await examineStructure(frozen, { claims, store, analyze, signal })
  const runner = new CheckRunner(frozen, store, signal)
  const { checks, coverage } = await runAll(frozen, { runner, subjects, analyze, announce }).finally(() =>
    runner.dispose(),
  )
  const { rules } = plan.profile
  const after = await refreeze(plan, omitted(options))
  const drift = 'mismatches' in after ? after.mismatches.map((text) => finding('invalid', 'identity', text)) : []
  return withoutSecrets({
    schema_version: 1,
    ...conclude([
      ...drift,
      ...behaviourFindings(checks, rules),
      ...(coverage ? coverageFindings(coverage, rules) : []),
      ...findings,
    ]),
    plan_hash: plan.plan_hash,
    ...structure,
    checks,
    changes_loaded: coverage && rules.load_probe !== 'off' ? coverage.not_loaded.length === 0 : null,
    coverage,
    environment: { platform: `${process.platform} ${process.arch}`, tools: plan.tools },
    duration_ms: Math.round(performance.now() - started),
  })
}

/** What ran matters only once the checks pass. */
async function runAll(
  frozen: Frozen,
  context: { runner: CheckRunner; subjects: Subjects; analyze: Analyze; announce: Announce },
): Promise<{ checks: CheckResult[]; coverage: ChangeCoverage | null }> {
  const { profile } = frozen.plan
  const checks = await checkBehaviour(profile, context.subjects, context.runner, context.announce)
  const isWanted = allPassed(checks) && (profile.rules.coverage !== 'off' || profile.rules.load_probe !== 'off')
  return { checks, coverage: isWanted ? await examineCoverage(frozen, { ...context, checks }) : null }
}

function omitted({ store = DISCARD, omit = [] }: EvaluateOptions): string[] {
  return [...store.paths, ...omit]
}

function workloadsOf({ plan_hash: hash, profile }: EvaluationPlan, subjects: Subjects): string[] {
  const trees = Object.values(subjects).flatMap((subject) => subject?.name ?? [])
  return [
    `Plan ${hash.slice(0, 12)}. Workloads, each in a fresh copy of ${trees.join(', ')}:`,
    ...profile.checks.map(({ id, argv, command, cwd, timeout_seconds: limit = profile.limits.timeout_seconds }) => {
      const line = secretRedactor()(argv?.map(shellQuote).join(' ') ?? command ?? '')
      return `  ${id}: ${line} (in ${cwd}, for at most ${limit} s)`
    }),
  ]
}

/** A test's name or message can hold anything that its process saw. */
function withoutSecrets(report: Report): Report {
  const redact = secretRedactor()
  const clean = (_key: string, value: unknown): unknown => (typeof value === 'string' ? redact(value) : value)
  return reportSchema.parse(JSON.parse(JSON.stringify(report), clean))
}

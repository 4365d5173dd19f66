import type { Metrics, MetricSpec } from '../../experiment/index.js'
import { InputError } from '../../files/index.js'
import { testMetrics, type Baseline, type Checked, type ExtraChecks, type IntentTask } from '../../tasks/index.js'

/** What the proof of a task lets its trials measure. */
export interface Yardstick {
  baseline: Baseline
  extraChecks: ExtraChecks
}

/** `taken` are the run's other metrics. */
export function withExtraChecks(
  taken: Record<string, MetricSpec>,
  checks: ExtraChecks = {},
): Record<string, MetricSpec> {
  const names = Object.keys(checks)
  const clash = names.find((name) => name === 'passed' || name in taken)
  if (clash !== undefined) throw new InputError(`--check ${clash}: that name is taken. Choose another.`)
  const spec = (name: string): MetricSpec => ({ better: 'higher', scale: 'rate', label: `${name} passes` })
  return { ...taken, ...Object.fromEntries(names.map((name) => [name, spec(name)])) }
}

/** Work that was never checked has fixed nothing and passes nothing. How many tests it broke is unknown. */
export function signalOf(
  { oracle }: IntentTask,
  yardstick: Yardstick | undefined,
  measured?: { checked: Checked; extra: Map<string, { passed: boolean }> },
): Metrics {
  if (!yardstick) return {}
  const tests = testMetrics(oracle.checks, yardstick.baseline, measured?.checked.checks ?? [])
  const extra = Object.keys(yardstick.extraChecks).map((name) => [name, measured?.extra.get(name)?.passed ? 1 : 0])
  return { ...tests, ...(!measured && { testsBroken: null }), ...Object.fromEntries(extra) }
}

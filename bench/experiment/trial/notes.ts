import { z } from 'zod'
import { Fault, parseValue } from '../../files/index.js'
import type { Metrics, Score } from '../define/definition.js'

// NaN and Infinity come from a division by nothing: no measurement.
const metricsSchema = z.record(
  z.string(),
  z
    .custom<number | null | undefined>(
      (value) => value == null || typeof value === 'number',
      'expected a number or null',
    )
    .transform((value) => (Number.isFinite(value) ? (value ?? null) : null)),
)

const scoreSchema = z.object({
  passed: z.boolean(),
  reason: z.string().optional(),
  metrics: metricsSchema.optional(),
  detail: z.record(z.string(), z.unknown()).optional(),
})

export function parseScore(score: unknown): Score {
  return parseValue(score, scoreSchema, 'what score() returned')
}

/** What a trial's code tells about itself as it goes. */
export class Notes {
  readonly metrics: Metrics = {}
  detail: Record<string, unknown> | undefined
  readonly attachments = new Map<string, string>()
  readonly cleanUps: (() => void | Promise<void>)[] = []

  measure(metrics: Metrics): void {
    Object.assign(this.metrics, parseValue(metrics, metricsSchema, 'trial.measure()'))
  }

  attach(name: string, content: string): void {
    // The arm may have done its job; the experiment's code is what is broken.
    if (typeof name !== 'string' || typeof content !== 'string')
      throw new Fault('task', 'trial.attach() takes a name and text.')
    this.attachments.set(name, content)
  }

  describe(detail: Record<string, unknown>): void {
    this.detail = { ...this.detail, ...detail }
  }
}

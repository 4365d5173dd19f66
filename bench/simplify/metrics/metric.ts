import { z } from 'zod'

export const metricKeys = [
  'code_tokens',
  'comment_words',
  'physical_lines',
  'source_bytes',
  'compressed_source_bytes',
  'complexity.count',
  'complexity.total',
  'complexity.min',
  'complexity.max',
  'complexity.median',
  'complexity.p95',
  'duplication.clones',
  'duplication.tokens',
  'duplication.ratio',
] as const
export type MetricKey = (typeof metricKeys)[number]

export const importedKeys = [
  'coverage',
  'coverage.missed',
  'mutation',
  'mutation.missed',
  'architecture',
  'nesting',
  'runtime',
] as const

export const metricSchema = z.object({
  key: z.string(),
  /** Null when it is unavailable, and then `reason` says why. */
  value: z.number().nullable(),
  status: z.enum(['available', 'unavailable']),
  reason: z.string().optional(),
  unit: z.string(),
  definition: z.string(),
  producer: z.string(),
  version: z.string(),
  scope_hash: z.string().optional(),
  /** The raw output behind it, in the run's folder. */
  artifact: z.string().optional(),
  /** Present on imported evidence, which is its producer's claim. */
  claim: z.object({ population: z.string(), conditions: z.string(), explanation: z.string().optional() }).optional(),
})
export type Metric = z.infer<typeof metricSchema>

export interface Producer {
  producer: string
  version: string
}

/** A number, or the reason why there is none. */
export type Reading = number | { unavailable: string }

/** For reports. An imported metric has none. */
export const metricLabels: Partial<Record<string, string>> & Record<MetricKey, string> = {
  code_tokens: 'Tokens of code',
  comment_words: 'Words of comments',
  physical_lines: 'Physical lines',
  source_bytes: 'Source bytes',
  compressed_source_bytes: 'Gzip bytes',
  'complexity.count': 'Functions',
  'complexity.total': 'Complexity, total',
  'complexity.min': 'Complexity, min',
  'complexity.max': 'Complexity, max',
  'complexity.median': 'Complexity, median',
  'complexity.p95': 'Complexity, p95',
  'duplication.clones': 'Clones',
  'duplication.tokens': 'Duplicated tokens',
  'duplication.ratio': 'Duplicated share',
}

const DEFINITIONS: Record<MetricKey, [unit: string, definition: string]> = {
  code_tokens: [
    'tokens',
    'Words, numbers and operators outside comments; brackets, quotes, commas and semicolons do not count',
  ],
  comment_words: ['words', 'Words in comments and docstrings'],
  physical_lines: ['lines', 'Lines of the product files, with blank lines, comments and an unterminated last line'],
  source_bytes: ['bytes', 'Bytes of the product files'],
  compressed_source_bytes: ['bytes', 'Gzip at level 9 of the sorted, length-delimited product paths and bytes'],
  'complexity.count': ['functions', 'Functions and methods at any depth; a Python lambda belongs to its function'],
  'complexity.total': ['paths', 'The sum over functions of cyclomatic complexity: one, plus one for each decision'],
  'complexity.min': ['paths', 'The lowest cyclomatic complexity of a function'],
  'complexity.max': ['paths', 'The highest cyclomatic complexity of a function'],
  'complexity.median': ['paths', 'The median cyclomatic complexity of the functions'],
  'complexity.p95': ['paths', 'The 95th percentile, by nearest rank, of the cyclomatic complexity of the functions'],
  'duplication.clones': ['clones', 'Pairs of equal spans of at least 50 tokens, comments left out'],
  'duplication.tokens': ['tokens', 'Tokens in clones, counted once for each pair'],
  'duplication.ratio': ['ratio', 'Tokens in clones over the tokens of all files large enough to hold one'],
}

export function metricOf(key: MetricKey, reading: Reading, producer: Producer): Metric {
  const [unit, definition] = DEFINITIONS[key]
  const outcome =
    typeof reading === 'number'
      ? ({ value: reading, status: 'available' } as const)
      : ({ value: null, status: 'unavailable', reason: reading.unavailable } as const)
  return { key, ...outcome, unit, definition, ...producer }
}

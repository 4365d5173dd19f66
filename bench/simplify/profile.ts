import { basename, dirname, isAbsolute, normalize, resolve } from 'node:path'
import { z } from 'zod'
import { MEBIBYTE, readYaml } from '../files/index.js'
import { isRecord } from '../model/index.js'
import { allowedHostSchema, sandboxModes } from '../workspace/index.js'
import { importedKeys, metricKeys } from './metrics/metric.js'
import { captureLimitsSchema } from './source/capture.js'
import { scopeSchema } from './source/scope.js'

export const REPORT_PLACEHOLDER = /\{(?:junit|report)\}/

export const versionSchema = z.literal(1, { error: 'this release reads version 1. Set it to that, or upgrade.' })

const insideTree = z
  .string()
  .refine((path) => !isAbsolute(path) && !/^\.\.(?:\/|$)/.test(normalize(path)), 'give a path inside the tree')

// YAML reads an unquoted `1` or `true` as something other than text.
const word = z.union([z.string(), z.number(), z.boolean()]).transform(String)

/** Under these, `3.10` is not the number 3.1. */
const TEXT_KEYS = new Set(['id', 'argv', 'environment', 'env', 'expected_ids', 'tools'])

const SHORT_KEYS = new Map([
  ['env', 'environment'],
  ['timeout', 'timeout_seconds'],
  ['log_budget', 'log_budget_bytes'],
])

/** A short key beside its full one stays as it is, and is refused. */
function withFullKeys(value: unknown): unknown {
  if (!isRecord(value)) return value
  const fullKey = (key: string): string => {
    const full = SHORT_KEYS.get(key) ?? key
    return full in value ? key : full
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [fullKey(key), item]))
}

const checkSchema = z
  .strictObject({
    id: z.string().regex(/^\w[\w.-]{0,63}$/, 'give up to 64 letters, digits, dots, dashes and underscores'),
    /** A label, such as `tests`, `api` or `invariant`. */
    kind: z.string().default('tests'),
    argv: z.array(word).min(1).optional(),
    /** A line for the shell, in place of `argv`. */
    command: z.string().min(1).optional(),
    cwd: insideTree.default('.'),
    environment: z.record(z.string(), word).default({}),
    /** Variables that are handed on from the caller. Their values are not stored. */
    inherit_environment: z.array(z.string()).default([]),
    timeout_seconds: z.number().positive().optional(),
    log_budget_bytes: z.int().min(256).default(MEBIBYTE),
    result_format: z.enum(['junit', 'normalized']).default('junit'),
    /** Where the runner writes its report, from `cwd`, if it cannot be told a path. */
    report: insideTree.optional(),
    /** Without them, what passes on the baseline is expected. */
    expected_ids: z.array(word).min(1).optional(),
    required: z.boolean().default(true),
  })
  .refine(({ argv, command }) => (argv === undefined) !== (command === undefined), 'give either argv or command')
  .refine(
    (check) => check.report !== undefined || wordsOf(check).some((text) => REPORT_PLACEHOLDER.test(text)),
    'an exit code is not evidence. Have it write a report to {junit} or {report}, or name its file with `report`.',
  )
export type Check = z.infer<typeof checkSchema>

/** All the text of a check in which placeholders stand. */
export function wordsOf(check: { argv?: string[]; command?: string; environment: Record<string, string> }): string[] {
  return [...(check.argv ?? [check.command ?? '']), ...Object.values(check.environment)]
}

export const thresholdKinds = ['absolute_maximum', 'delta_maximum', 'percentage_delta_maximum'] as const
const scalarKey = z.enum([...metricKeys, ...importedKeys])

const thresholdSchema = z
  .strictObject({
    metric: scalarKey,
    absolute_maximum: z.number().optional(),
    delta_maximum: z.number().optional(),
    percentage_delta_maximum: z.number().optional(),
  })
  .refine((rule) => thresholdKinds.some((kind) => kind in rule), `give one of ${thresholdKinds.join(', ')}`)
export type Threshold = z.infer<typeof thresholdSchema>

/** `{ source_bytes: { delta_maximum: 0 } }` stands for a list of one threshold. */
function asThresholdList(value: unknown): unknown {
  if (!isRecord(value)) return value
  return Object.entries(value).map(([metric, rule]) => (isRecord(rule) ? { metric, ...rule } : rule))
}

const toolSchema = z.strictObject({
  /** What prints its version; default `NAME --version`. */
  argv: z.array(word).min(1).optional(),
  /** A version that the output must hold. */
  version: z.string({ error: "put the version in quotes, such as '3.10'" }).optional(),
})

function asTool(value: unknown): unknown {
  return typeof value === 'string' || typeof value === 'number' ? { version: value } : value
}

const limitsSchema = captureLimitsSchema.extend({ timeout_seconds: z.number().positive().default(1800) })

export const strictness = z.enum(['off', 'report', 'require'])
export type Strictness = z.infer<typeof strictness>

export const profileSchema = z.strictObject({
  schema_version: versionSchema.default(1),
  scope: scopeSchema.prefault({}),
  tools: z.record(z.string(), z.preprocess(asTool, toolSchema)).default({}),
  checks: z
    .array(z.preprocess(withFullKeys, checkSchema))
    .refine((checks) => new Set(checks.map(({ id }) => id.toLowerCase())).size === checks.length, 'two share an id')
    .default([]),
  required_metrics: z.array(z.enum([...scalarKey.options, 'complexity', 'duplication'])).default([]),
  thresholds: z.preprocess(asThresholdList, z.array(thresholdSchema)).default([]),
  rules: z
    .strictObject({
      api: strictness.default('require'),
      /** `require` when left out. A default here would change the hash of every plan that was stored without it. */
      coverage: strictness.optional(),
      load_probe: strictness.default('report'),
      own_tests: strictness.default('require'),
    })
    .prefault({}),
  limits: z.preprocess(withFullKeys, limitsSchema).prefault({}),
  /** Files and folders outside both trees. A check reaches one as `{resource:NAME}`, by its last path segment. */
  evaluator_resources: z
    .array(z.string().min(1))
    .refine((paths) => new Set(paths.map((path) => basename(path))).size === paths.length, 'two share a name')
    .default([]),
  /** Paths in the project that are in neither tree, and that both copies get. */
  dependencies: z.array(insideTree).default([]),
  sandbox: z.enum(sandboxModes).default('auto'),
  /** Hosts that checks can reach in the sandbox. */
  allow_hosts: z.array(allowedHostSchema).optional(),
})
export type Profile = z.infer<typeof profileSchema>

/** Reads YAML or JSON. Resources are found from the profile's own folder. */
export function loadProfile(path: string): Profile {
  const profile = readYaml(path, profileSchema, {
    what: 'profile',
    maxBytes: 4 * MEBIBYTE,
    isText: (keys) => keys.some((key) => TEXT_KEYS.has(key)),
  })
  const resources = profile.evaluator_resources.map((resource) => resolve(dirname(path), resource))
  return { ...profile, evaluator_resources: resources }
}

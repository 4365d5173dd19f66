import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import {
  bundle,
  NotExecutable,
  runJob,
  type Column,
  type Job,
  type Module,
  type Spawn,
} from '../../differential/index.js'
import { decodeText, programText } from '../../files/index.js'
import { seenSchema } from './outcomes.js'
import type { Call, Route } from './target.js'

/** One version of the project, in a copy that has probes in it. */
export interface Version {
  root: string
  spawn: Spawn
  /** The Python that ran the tests. */
  interpreter: string | undefined
}

/** With no calls, it only loads the module. */
export interface Request {
  route: Route
  calls: Call[]
  /** Each call gets a newly loaded module. */
  fresh?: boolean
}

const outcomeSchema = z.union([z.object({ blocked: z.string() }), seenSchema.extend({ hits: z.array(z.string()) })])
export type Outcome = z.infer<typeof outcomeSchema>

/** Makes the calls in a fresh process. Python hashes strings by `seed`. */
export type Caller = (requests: readonly Request[], seed?: number, callMs?: number) => Promise<Column<Outcome>[]>

export const CALL_MS = 400
const LIMITS = { asInstalled: true, loadMs: 10_000, callsMs: 4000, slowdown: 8, batchMs: 90_000 }

/** Defines `observe`. A generated test gets the same text, so it sees a call as the comparison did. */
export function observerFor(isPython: boolean): string {
  return ['encode', 'observe'].map((name) => programText(`simplify/${name}.${isPython ? 'py' : 'js'}`)).join('\n')
}

export function callerFor({ root, spawn, interpreter }: Version, isPython: boolean): Caller {
  const harness = `${observerFor(isPython)}\n${programText(isPython ? 'simplify/hits.py' : 'simplify/hits.js')}`
  const modules: Record<string, Module> = {}
  const scriptProgram = ({
    route,
    calls,
    fresh,
  }: Request): { module: string; entry: string; inputs: unknown[]; fresh?: boolean } => {
    const module = join(root, route.path)
    try {
      if (!modules[module]) bundle(root, module, decodeText(readFileSync(module)), modules)
    } catch {
      // The runner reports a module that it was not given.
    }
    return { module, entry: `() => ${expressionFor(route)}`, inputs: calls, fresh }
  }
  return async (requests, hashSeed = 0, callMs = CALL_MS) => {
    const shared = { harness, callMs, ...LIMITS }
    const job: Job = isPython
      ? {
          runtime: 'Python',
          root,
          interpreter,
          hashSeed,
          programs: requests.map(({ route, calls, fresh }) => ({ ...route, inputs: calls, fresh })),
          ...shared,
        }
      : { runtime: 'JavaScript', programs: requests.map(scriptProgram), modules, ...shared }
    try {
      return requests.length === 0 ? [] : await runJob(job, outcomeSchema, spawn)
    } catch (error) {
      if (error instanceof NotExecutable) return requests.map(() => ({ problem: error.message }))
      throw error
    }
  }
}

function expressionFor({ name, exported }: Route): string {
  if (name === '') return 'module.exports'
  if (name === 'default') return '(module.exports.default ?? module.exports)'
  const member = `(module.exports[${JSON.stringify(name)}] ?? module.exports.default?.[${JSON.stringify(name)}])`
  return exported || !/^[\w$]+$/.test(name) ? member : `(typeof ${name} === 'undefined' ? ${member} : ${name})`
}

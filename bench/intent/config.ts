import { dirname, resolve } from 'node:path'
import { z } from 'zod'
import { requireOrderableNames } from '../experiment/index.js'
import type { InstrumentConfig } from '../instrument/index.js'
import { intentOptionsSchema } from './options.js'

const { arm, sandbox, agentEnv, agentMount, allowHost, ignore, maxTurns, commandTimeout, ...optionalKeys } =
  intentOptionsSchema.shape
const { name: _name, ...armKeys } = arm.unwrap().element.shape

const PATH_KEYS = ['prompt', 'instructions', 'skills', 'mcp', 'files'] as const

const keys = {
  ...optionalKeys,
  // Without their defaults, which would win over what a suite file sets.
  sandbox: sandbox.unwrap().optional(),
  agentEnv: agentEnv.unwrap().optional(),
  agentMount: agentMount.unwrap().optional(),
  allowHost: allowHost.unwrap().optional(),
  ignore: ignore.unwrap().optional(),
  maxTurns: maxTurns.unwrap().optional(),
  commandTimeout: commandTimeout.unwrap().optional(),
  /** Names select arms. A map defines the intent suite's arms, the first as the baseline. */
  arms: z.union([z.array(z.string()), z.record(z.string(), z.strictObject(armKeys))]).optional(),
}

export const config: InstrumentConfig<typeof keys> = {
  keys,
  read: ({ tasks, agentMount: mounts, arms }, { path, locate }) => {
    const defined = Array.isArray(arms) ? undefined : arms
    requireOrderableNames(defined, path, { ordered: false })
    const located = Object.entries(defined ?? {}).map(([name, fields]) => [
      name,
      { ...fields, ...Object.fromEntries(PATH_KEYS.map((key) => [key, fields[key] && locate(fields[key])])) },
    ])
    return {
      tasks: tasks && locate(tasks),
      agentMount: mounts?.map((mount) => (mount.startsWith('~') ? mount : resolve(dirname(path), mount))),
      arms: defined ? Object.fromEntries(located) : arms,
    }
  },
  // Flags that choose tasks or define arms replace the config's whole choice, and do not add to it.
  asFlags: ({ arms }, typed) => {
    const choosesTasks = ['pilot', 'full', 'tasks'].some((flag) => typed[flag])
    const used = typed['arm'] === undefined ? arms : undefined
    return {
      ...(choosesTasks && { pilot: undefined, full: undefined, tasks: undefined, tag: undefined }),
      ...(Array.isArray(used)
        ? { arms: used }
        : { arms: undefined, arm: used && Object.entries(used).map(([name, fields]) => ({ name, ...fields })) }),
    }
  },
}

import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { rewardOf } from '../../../experiment/index.js'
import { attempt, MEBIBYTE, tryParseJson } from '../../../files/index.js'

const rewardsSchema = z.record(z.string(), z.union([z.number(), z.boolean().transform(Number)]))
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i

/** The reward that a verifier left in a folder, or why there is none. `reward.json` wins over `reward.txt`. */
export function rewardIn(folder: string): number | string {
  const name = ['reward.json', 'reward.txt'].find((each) => attempt(() => lstatSync(join(folder, each))))
  if (name === undefined) return 'left no reward file'
  const file = join(folder, name)
  const stats = lstatSync(file)
  const text = ((stats.isFile() && stats.size <= MEBIBYTE && attempt(() => readFileSync(file, 'utf8'))) || '').trim()
  const written = name === 'reward.json' ? tryParseJson(text) : NUMBER.test(text) && { reward: Number(text) }
  return rewardOf(rewardsSchema.safeParse(written).data ?? {}) ?? `left a ${name} that holds no reward`
}

import { audit } from './audit/instrument.js'
import { edits } from './edits/instrument.js'
import type { RunData } from './experiment/index.js'
import type { Instrument } from './instrument/index.js'
import { intent } from './intent/instrument.js'
import { simplify } from './simplify/instrument.js'
import { specs } from './specs/instrument.js'

const list = [intent, edits, audit, specs, simplify] as const

/** Each instrument with its own type, from which `Config` takes its keys. */
export type InstrumentList = typeof list

/** Their order is the order in `--help` and in a run of every bundled suite. */
export const instruments: readonly Instrument[] = list

/** The instrument that made one suite's plans and records, if any did. */
export async function instrumentOf(suite: RunData): Promise<Instrument | undefined> {
  const stamp = suite.plans.findLast(({ instrument }) => instrument !== undefined)?.instrument
  if (stamp !== undefined) return instruments.find(({ name }) => name === stamp)
  for (const instrument of instruments) if (await instrument.madeUnstamped?.(suite)) return instrument
  return undefined
}

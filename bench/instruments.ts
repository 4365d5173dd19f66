import { audit } from './audit/instrument.js'
import { edits } from './edits/instrument.js'
import type { InstrumentReport, RunData } from './experiment/index.js'
import type { Instrument } from './instrument/index.js'
import { intent } from './intent/instrument.js'
import { simplify } from './simplify/instrument.js'
import { specs } from './specs/instrument.js'

const list = [intent, edits, audit, specs, simplify] as const

/** Each instrument with its own type, from which `Config` takes its keys. */
export type InstrumentList = typeof list

/** Their order is the order in `--help` and in a run of every bundled suite. */
export const instruments: readonly Instrument[] = list

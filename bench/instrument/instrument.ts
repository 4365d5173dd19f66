import type { Option } from '@commander-js/extra-typings'
import type { z } from 'zod'
import type { InstrumentReport, RunData } from '../experiment/index.js'
import type { CommandEntry } from './command.js'

type Values = Record<string, unknown>

/** What `intentbench run --suite NAME` runs. */
export interface BundledSuite {
  /** Its built file in `dist/suites`. */
  file: string
  /** The flags that it adds to `run`. */
  flags?: () => Promise<{ flags: Option[] }>
  /** Those that no other suite reads, by key, as a warning names them. Each selects the suite when nothing else is selected. */
  ownFlags?: Record<string, string>
  /** Keys of shared flags that select it in the same way. */
  alsoSelectedBy?: string[]
}

export interface ConfigFile {
  path: string
  /** Turns a path that counts from the config file's folder into one that counts from the current folder. */
  locate: (path: string) => string
}

/** An instrument's part of `intentbench.config.ts`. */
export interface InstrumentConfig<Keys extends z.ZodRawShape = z.ZodRawShape> {
  keys: Keys
  /** Finishes reading the parsed file. What it returns replaces those keys. */
  read?(values: z.output<z.ZodObject<Keys>>, file: ConfigFile): Values
  /** Where a key is not simply the default of the flag with its name: the values that replace those keys in a run. */
  asFlags?(values: z.output<z.ZodObject<Keys>>, typed: Values): Values
}

/** Every command loads each `instrument.ts` as it starts, so that file imports only types and loads the rest on use. */
export interface Instrument {
  /** Also the name of its bundled suite. Its experiments give it as `instrument`, which stamps their plans. */
  name: string
  commands: CommandEntry[]
  suite: BundledSuite
  report: () => Promise<InstrumentReport>
  config?: () => Promise<{ config: InstrumentConfig }>
  /** Whether it made this suite, which was stored before plans had a stamp. A new instrument has no need of it. */
  madeUnstamped?: (suite: RunData) => boolean | Promise<boolean>
}

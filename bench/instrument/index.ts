export type { CommandEntry, CommandHost, DefineHostedCommand } from './command.js'
export type { BundledSuite, ConfigFile, Instrument, InstrumentConfig } from './instrument.js'

import type { Command, Option } from '@commander-js/extra-typings'
import type { ModelConfig } from '../model/index.js'

/** What the CLI does for a command that cannot import the layers above it. Each part is loaded on first use. */
export interface CommandHost {
  /** The user's config file, for its prices and extra body. */
  config: () => Promise<ModelConfig>
  /** The flags of `run` that say what is measured, and those that say how and where. */
  runFlags: () => Promise<{ experiment: Option[]; conduct: Option[] }>
  /** Runs suite files as `run` does, prints the verdict and ends the process with its exit code. */
  run: (files: string[], flags: Record<string, unknown>, options: { ignoredConfigKeys: string[] }) => Promise<never>
}

/** A command that needs no host can be a plain `DefineCommand`. */
export type DefineHostedCommand = (command: Command, host: CommandHost) => void | Promise<void>

/** All that `intentbench --help` needs to know of a command. Its file is loaded only when it is called. */
export interface CommandEntry {
  name: string
  /** The heading that it is listed under. */
  group: string
  summary: string
  /** It waits on child processes or a model and has no Ctrl-C handler of its own, so the CLI adds one. */
  exitsOnInterrupt?: boolean
  load: () => Promise<{ define: DefineHostedCommand }>
}

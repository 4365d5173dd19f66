import type { Upstream, Usage } from '../../model/index.js'
import type { Repository } from '../setup/install.js'
import type { Servers } from '../setup/servers.js'
import type { Places, Setup } from '../setup/setup.js'
import type { Step } from '../step.js'

/** All that a preset may base its call on. */
export interface Situation {
  request: string
  /** In the program's own naming. Without it, the preset or the program chooses. */
  model: string | undefined
  /** The program's private home. */
  home: string
  /** The arm's own keys. */
  setup?: Pick<Setup, 'instructions' | 'effort' | 'args' | 'mayAsk'> | undefined
  /** The arm's MCP servers, ready to start. */
  servers?: Servers | undefined
  /** The copy, with the arm's files in it. */
  repository?: Repository | undefined
  /** The request answers a question of its last run. */
  resumes?: boolean | undefined
  /** Every host is open, so the provider's own web tools may stay on. */
  allOpen: boolean
  /** The user's environment, to choose from. */
  env: NodeJS.ProcessEnv
  /** Where it finds its upstream, and the token that stands in for the key. Absent when it calls the provider itself. */
  via?: { baseUrl: string; key: string | undefined } | undefined
}

/** A file of the user's that holds a login. */
export interface Login {
  from: string
  /** Within the private home. */
  to: string
  /** The file holds several logins by name, and only this one is needed. */
  only?: string
}

export interface PresetCall {
  args: string[]
  stdin?: string
  /** Its credentials and settings. Those that are undefined are left out. */
  env: Record<string, string | undefined>
  /** Files to write in the private home. */
  files?: Record<string, string>
  login?: Login
  /** Hosts that it needs besides those of its keys and logins. */
  hosts?: string[]
  /** The model that it was told to use, for its price. */
  model: string | undefined
}

export interface Output {
  stdout: string
  stderr: string
  /** The content of the preset's `log`. */
  log: string
}

/** What was used of one model. */
export interface ModelUse {
  usage: Usage
  model?: string
  /** Dollars, by the program's own account. */
  reported?: number
}

export type Ending =
  | { kind: 'finished' }
  /** It met a limit of its own, which is a miss. */
  | { kind: 'gave-up'; message: string }
  /** `hidden` marks one that the gateway takes for an answer. */
  | { kind: 'error'; message: string; status?: number; hidden?: boolean }
  /** The output does not say. */
  | { kind: 'unknown' }

/** What a program's output tells of its run. Behind the gateway, only a limit of its own is taken from it. */
export interface Transcript {
  steps: Step[]
  /** Empty when the output does not tell all that was used. */
  uses: ModelUse[]
  /** Model calls. */
  turns: number | null
  ending: Ending
}

/** How to run one agent program, whose name is the preset's, and how to read it. Its functions are pure. */
export interface Preset {
  /** The command that installs it. */
  install: string
  /** What to do about a refused login. */
  signIn: string
  places: Places
  /** It may turn a level of effort into a budget of tokens. */
  budgetsEffort?: boolean
  /** Files that it writes in the copy for itself. */
  leftovers?: string[]
  /** A file in the private home that tells what its output does not. */
  log?: string
  /** Where its calls go, if it takes a base URL for them. `login` is what its `login` file holds. */
  upstream: (situation: Situation, login: unknown) => Upstream | undefined
  /** It may run any command and write anywhere, as every other agent may: the sandbox alone sets limits. */
  launch: (situation: Situation) => PresetCall
  read: (output: Output) => Transcript
}

import { tryParseJson } from '../files/index.js'
import { isRecord, upstreamsIn } from '../model/index.js'
import { findProgram } from '../workspace/index.js'
import { readLogin } from './presets/home.js'
import { presets } from './presets/list.js'
import type { Preset } from './presets/preset.js'
import { versionOf } from './presets/version.js'

/** Whether an agent program could start a trial here. */
export interface Readiness {
  name: string
  installed: boolean
  version: string | undefined
  /** What it would sign in with, for its default model. Nobody is asked whether that is valid. */
  access: 'a key' | 'a server that needs no key' | 'its saved login' | undefined
  cure: string | undefined
}

export function agentReadiness(env: NodeJS.ProcessEnv = process.env): Promise<Readiness[]> {
  return Promise.all(
    [...presets].map(async ([name, preset]) => {
      const program = findProgram(name, env)
      const access = accessOf(preset, env)
      const cure = program ? (access ? undefined : preset.signIn) : `Install it with \`${preset.install}\`.`
      return { name, installed: program !== undefined, version: program && (await versionOf(program)), access, cure }
    }),
  )
}

function accessOf(preset: Preset, env: NodeJS.ProcessEnv): Readiness['access'] {
  const situation = { request: '', model: undefined, home: '', allOpen: false, env }
  const { login } = preset.launch(situation)
  const saved = tryParseJson((login && readLogin(login)) ?? '')
  if (isRecord(saved) && Object.keys(saved).length > 0) return 'its saved login'
  const upstream = preset.upstream(situation, undefined)
  if (upstream?.keys.length) return 'a key'
  const isSet = upstreamsIn(env, env).some(({ provider }) => provider === upstream?.provider)
  return isSet ? 'a server that needs no key' : undefined
}

import { aider } from './aider.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import type { Preset } from './preset.js'

/** Each preset under the name of its program. */
export const presets: ReadonlyMap<string, Preset> = new Map(Object.entries({ codex, claude, opencode, gemini, aider }))

import { oneLine } from '../../text/index.js'
import { hasCode, type Requirement } from '../inventory/inventory.js'

/** A person at a terminal. */
export interface Dialogue {
  say: (text: string) => void
  /** The trimmed answer; null when input has ended. */
  ask: (question: string) => Promise<string | null>
}

const LONGEST_SNIPPET = 90

export function describeRequirement(requirement: Requirement): string {
  const { id, marker, text } = requirement
  const gap = hasCode(requirement) ? '' : ' (no code)'
  return `[${oneLine(marker ?? '?') || ' '}] ${id}${gap}  ${oneLine(text, LONGEST_SNIPPET)}`
}

export function numbered(lines: readonly string[]): string {
  return lines.map((line, index) => `${String(index + 1).padStart(4)}. ${line}`).join('\n')
}

/** Anything but a plain yes is a no. */
export async function confirm(dialogue: Dialogue, question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test((await dialogue.ask(`${question} [y/N] `)) ?? '')
}

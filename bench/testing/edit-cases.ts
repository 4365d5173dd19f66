import { describe, expect, test } from 'vitest'
import { applyReply } from '../edits/index.js'

// Short ways to write a reply for `f.py` in each format.
export const F = '```'
export const block = (old: string, fresh: string): string => `<<<<<<< SEARCH\n${old}=======\n${fresh}>>>>>>> REPLACE\n`
export const sr = (old: string, fresh: string, path = 'f.py'): string => `${path}\n${F}\n${block(old, fresh)}${F}\n`
export const bare = (hunks: string): string => `--- a/f.py\n+++ b/f.py\n${hunks}`
export const ud = (hunks: string): string => `${F}diff\n${bare(hunks)}${F}\n`
export const ap = (hunks: string): string => `*** Begin Patch\n*** Update File: f.py\n${hunks}*** End Patch\n`
export const ABC = 'a\nb\nc\n'

/** With `after`, `expected` lists the rungs that the reply needs; without it, the reason for its refusal. */
export type Case = [name: string, file: string, reply: string, expected: string, after?: string]

export function testCases(groups: Record<string, Case[]>): void {
  describe.each(Object.entries(groups))('%s', (_group, cases) => {
    for (const [name, file, reply, expected, after] of cases) {
      test(name, () => {
        const result = applyReply(reply, { 'f.py': file })
        if (result.outcome === 'refused')
          return expect([result.reason, undefined], result.message).toEqual([expected, after])
        expect([result.repairs.map(({ rung }) => rung).join(), result.changes[0]?.after]).toEqual([expected, after])
        expect(result.outcome).toBe(expected === '' ? 'strict' : 'repaired')
      })
    }
  })
}

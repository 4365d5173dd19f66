import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packagePath } from '../files/package.js'
import { applyReply, withChanges } from './index.js'

const cases = readFileSync(packagePath('fixtures/edits/cases.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

test.for(cases)('$id: $why', ({ files, reply, expect: outcome, after }) => {
  const result = applyReply(reply, files)
  expect(result).toMatchObject({ outcome })
  if (result.outcome === 'refused') {
    expect(result.rawBlock).not.toBe('')
    expect(reply).toContain(result.rawBlock)
    return
  }
  expect(withChanges(files, result.changes)).toEqual(
    Object.fromEntries(Object.entries(after).filter(([, text]) => text !== null)),
  )
})

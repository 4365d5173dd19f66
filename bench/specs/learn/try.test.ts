import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../files/package.js'
import { scratchFolder } from '../../testing/scratch.js'
import { builtInEngine } from '../runner.js'
import { selectSpecs } from '../select.js'
import { assessAll } from '../subject.js'
import { planBacklog } from './backlog.js'
import { trySuggestions } from './try.js'

test('the built-in engine is rebuilt and run in a copy; a harmless edit and prose are not offered', async () => {
  const assessments = await assessAll(selectSpecs([packagePath('fixtures/specs/webhooks.md')]), builtInEngine)
  const backlog = planBacklog(assessments, undefined, join(scratchFolder(), 'tests'))
  const line = 'export function buildChecklist(spec: Spec): Checklist {'
  const harmless = `bench/specs/engine/build.ts\n<<<<<<< SEARCH\n${line}\n=======\n${line}\n  // Nothing new.\n>>>>>>> REPLACE\n`
  const options = { command: undefined, root: packagePath(), timeout: 60, sandbox: 'auto' as const, outputs: [] }
  expect(await trySuggestions([harmless, 'Try harder.'], assessments, backlog, options)).toEqual([
    { offered: false, reason: 'the score does not rise', score_before: 1, score_after: 1 },
    { offered: false, reason: expect.stringContaining('the edit was refused'), score_before: 1, score_after: null },
  ])
})

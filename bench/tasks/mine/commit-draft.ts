import { decodeText } from '../../files/index.js'
import { fileNameFor } from '../../text/index.js'
import type { IsTest } from '../../project/index.js'
import { INLINE_ENDING } from '../measure/inline-tests.js'
import { belongsToChecks } from './commit-files.js'
import type { Draft } from './draft.js'
import type { ChangedFile, Commit, Repository } from './history.js'
import { neededFacts } from './facts.js'
import type { Change } from './pull-requests.js'
import { quotedFix, whyThin, withNeeds, type Needs } from './request.js'
import { newSignatures } from './signatures.js'
import { changedInlineTests, type SourceChange } from './sources.js'

/** A commit that changes both source and tests. */
export interface Candidate {
  commit: Commit
  parent: string
  change: Change
  files: ChangedFile[]
  sources: SourceChange[]
  /** The paths through which the test command runs the tests. */
  runner: readonly string[]
  isTest: IsTest
}

export interface CommitDraft {
  draft: Draft
  message: string
  needs: Needs
  sources: SourceChange[]
  /** Tests that the commit deleted. The fixture still has them. */
  retired: string[]
}

export function taskIdOf(repository: Repository, commit: string): string {
  return fileNameFor(`${repository.name}-${commit.slice(0, 8)}`)
}

export async function draftCommit(
  repository: Repository,
  { commit, parent, change, files, sources, runner, isTest }: Candidate,
): Promise<CommitDraft> {
  const changed = files.map(({ path }) => path)
  const tests = await repository.checkOut(commit.id, [...changed.filter(isTest), ...runner])
  for (const [path, text] of changedInlineTests(sources))
    tests.set(path + INLINE_ENDING, { bytes: Buffer.from(text), executable: false })
  const testText = [...tests.values()].map(({ bytes }) => decodeText(bytes)).join('\n')
  const companions = await repository.checkOut(
    commit.id,
    changed.filter((path) => !tests.has(path) && belongsToChecks(path, testText)),
  )
  const { message, number } = change
  const signatures = await newSignatures(sources, testText)
  const { paths, read } = await repository.tree(parent)
  const known = [message, ...signatures, ...paths.map(read), ...sources.map(({ before }) => before)]
  const solution = sources.map(({ after }) => after).join('\n')
  const needs = { signatures, facts: neededFacts({ tests: testText, solution, known }) }
  const thin = whyThin(message, needs)
  const quote = quotedFix(message, sources)
  const notes = [thin && `The request is thin: ${thin}.`, quote && `The request quotes its fix: ${quote}`]
  const draft: Draft = {
    id: taskIdOf(repository, commit.id),
    description: notes.filter(Boolean).join(' ') || undefined,
    fixture: { repo: repository.root, commit: parent },
    tags: ['mined', ...(thin ? ['thin'] : []), ...(quote ? ['quotes-fix'] : [])],
    source: { commit: commit.id, date: commit.date, ...(number !== undefined && { pull_request: String(number) }) },
    messy_request: withNeeds(message, needs),
    thin_request: thin !== undefined,
    hidden: new Map([...tests, ...companions]),
    reference: await repository.patch(parent, commit.id),
    oracle: { allow_any_change: true },
  }
  const retired = files.filter(({ path, before, after }) => before && !after && isTest(path)).map(({ path }) => path)
  return { draft, message, needs, sources, retired }
}

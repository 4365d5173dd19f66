import { basename } from 'node:path'
import { decodeText } from '../../files/index.js'
import { fileNameFor } from '../../text/index.js'
import type { IsTest } from '../../project/index.js'
import { belongsToChecks, isSourceFile } from './commit-files.js'
import type { Draft, FileSet } from './draft.js'
import type { ChangedFile, Commit, Repository } from './history.js'
import { messageAsRequest, whyThin, withSignatures } from './request.js'
import { newSignatures, type SourceChange } from './signatures.js'

/** A commit that changes both source and tests. */
export interface Candidate {
  commit: Commit
  parent: string
  files: ChangedFile[]
  /** The paths through which the test command runs the tests. */
  runner: readonly string[]
  isTest: IsTest
}

export interface CommitDraft {
  draft: Draft
  message: string
  signatures: string[]
  /** Tests that the commit deleted. The fixture still has them. */
  retired: string[]
}

export function taskIdOf(repository: Repository, commit: string): string {
  return fileNameFor(`${basename(repository.root).replace(/\.git$/, '')}-${commit.slice(0, 8)}`)
}

export async function draftCommit(
  repository: Repository,
  { commit, parent, files, runner, isTest }: Candidate,
): Promise<CommitDraft> {
  const tests = await readFiles(repository, [
    ...files.filter(({ path }) => isTest(path)),
    ...(await repository.filesAt(commit.id, runner)),
  ])
  const testText = [...tests.values()].map(({ bytes }) => decodeText(bytes)).join('\n')
  const companions = await readFiles(
    repository,
    files.filter(({ path }) => !tests.has(path) && belongsToChecks(path, testText)),
  )
  const sources = await readSources(
    repository,
    files.filter(({ path }) => isSourceFile(path, isTest) && !tests.has(path)),
  )
  const message = messageAsRequest(commit.message)
  const signatures = await newSignatures(sources, testText)
  const thin = whyThin(message, sources, testText)
  const draft: Draft = {
    id: taskIdOf(repository, commit.id),
    description: thin && `The request is thin: ${thin}.`,
    fixture: { repo: repository.root, commit: parent },
    tags: ['mined', ...(thin ? ['thin'] : [])],
    source: { commit: commit.id, date: commit.date },
    messy_request: withSignatures(message, signatures),
    thin_request: thin !== undefined,
    hidden: new Map([...tests, ...companions]),
    reference: await repository.patch(parent, commit.id),
    oracle: { allow_any_change: true },
  }
  const retired = files.filter(({ path, before, after }) => before && !after && isTest(path)).map(({ path }) => path)
  return { draft, message, signatures, retired }
}

async function readFiles(repository: Repository, files: readonly ChangedFile[]): Promise<FileSet> {
  const contents: FileSet = new Map()
  for (const { path, after, executable } of files) {
    if (after !== undefined) contents.set(path, { bytes: await repository.blob(after), executable })
  }
  return contents
}

async function readSources(repository: Repository, files: readonly ChangedFile[]): Promise<SourceChange[]> {
  const textOf = async (blob?: string): Promise<string> => (blob ? decodeText(await repository.blob(blob)) : '')
  const sources: SourceChange[] = []
  for (const { path, before, after } of files)
    sources.push({ path, before: await textOf(before), after: await textOf(after) })
  return sources
}

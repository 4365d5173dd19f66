import pLimit from 'p-limit'
import { groupBy } from '../../text/index.js'
import { git } from '../../workspace/index.js'
import type { Requirement } from '../inventory/inventory.js'
import type { Place } from '../result.js'

const MOST_COMMITS = 2000
/** A commit of more files, like a project's first, says nothing about any one of them. */
const MOST_FILES = 60
const LOG = [
  '-c',
  'core.quotePath=false',
  'log',
  `-${MOST_COMMITS}`,
  '--no-merges',
  '--min-parents=1',
  '--no-renames',
  '--relative',
]

/**
 * Returns a function that gives the files of each commit that belongs to a requirement: the one that last changed its
 * line or ticked its task, and those whose message cites it. Without a history there are none.
 */
export async function commitFinder(
  root: string,
  requirements: readonly Requirement[],
): Promise<(requirement: Requirement) => string[][]> {
  const log = await git([...LOG, '--name-only', '--format=%x01%H%x02%B%x02'], { cwd: root }).catch(() => '')
  const commits = log.split('\u0001').flatMap((entry) => {
    const [sha = '', message = '', names = ''] = entry.split('\u0002')
    const files = names.split('\n').filter(Boolean)
    return files.length > 1 && files.length <= MOST_FILES ? [{ sha, message, files }] : []
  })
  const bySha = new Map(commits.map((commit) => [commit.sha, commit]))
  const citing = groupBy(
    commits.flatMap((commit) => (commit.message.match(/[\w/.-]+\d/g) ?? []).map((id) => ({ id, commit }))),
    ({ id }) => id,
  )
  const touched = new Set(commits.flatMap(({ files }) => files))
  const specFiles = [...new Set(requirements.flatMap(linesOf).map(({ file }) => file))].filter((file) =>
    touched.has(file),
  )
  const limit = pLimit(4)
  const blames = new Map(
    await Promise.all(specFiles.map(async (file) => [file, await limit(blame, root, file)] as const)),
  )
  return (requirement) => {
    const blamed = linesOf(requirement).map(({ file, startLine }) => bySha.get(blames.get(file)?.[startLine - 1] ?? ''))
    const cited = (citing.get(requirement.id) ?? []).map(({ commit }) => commit)
    return [...new Set([...blamed, ...cited])].flatMap((commit) => (commit ? [commit.files] : []))
  }
}

function linesOf({ spec, tasks }: Requirement): Place[] {
  return [spec, ...tasks.filter(({ done, direct }) => done && direct)]
}

/** The commit that last changed each line. */
async function blame(root: string, file: string): Promise<string[]> {
  const lines = await git(['blame', '--root', '-l', '-s', '--', file], { cwd: root }).catch(() => '')
  return lines.split('\n').map((line) => line.split(' ', 1)[0] ?? '')
}

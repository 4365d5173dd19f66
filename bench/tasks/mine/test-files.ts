import { looksLikeTest, testFilesAcross, testFilesIn, type IsTest } from '../../project/index.js'
import type { ChangedFile, Repository } from './history.js'

interface CommitTests {
  /** As a trial on the parent will see it. */
  isTest: IsTest
  /** A changed file that the commit's product imports, but that a trial would hide or restore as a test. */
  adopted?: string | undefined
}

export async function testFilesOfCommit(
  repository: Repository,
  parent: string,
  commit: string,
  files: readonly ChangedFile[],
): Promise<CommitTests> {
  const paths = files.map(({ path }) => path)
  if (!paths.some(looksLikeTest)) return { isTest: looksLikeTest }
  const [before, after] = [await repository.tree(parent), await repository.tree(commit)]
  const [isTest, staysTest] = [testFilesAcross(before, after), testFilesIn(after)]
  return { isTest, adopted: files.find(({ path, after: blob }) => blob && isTest(path) && !staysTest(path))?.path }
}

import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { decodeValidText, kindOf } from '../files/index.js'
import { tagged } from '../model/index.js'
import { listSome } from '../text/index.js'
import { scanTree } from '../workspace/index.js'
import { HIDDEN_ENDING, type IntentTask } from './format/format.js'
import { benchPath } from './format/load.js'
import { helpersOf, solutionsOf } from './format/private-paths.js'
import type { Workbench } from './workbench.js'

/** Where an informed arm finds the scripts that the checks run from outside the copy. */
const HELPERS_FOLDER = 'hidden-tests'
const MOST_QUOTED_CHARACTERS = 20_000

function filesIn(path: string): string[] {
  if (kindOf(path) !== 'folder') return [path]
  return [...scanTree(path)].flatMap(([inner, { kind }]) => (kind === 'file' ? join(path, inner) : []))
}

/** The files of `hidden_files`, by their path in the copy. */
export function hiddenFilesOf({ bench, oracle }: IntentTask): Map<string, string> {
  if (oracle.hidden_files === undefined) return new Map()
  const folder = benchPath(bench, oracle.hidden_files)
  const inCopy = (path: string): string => (path.endsWith(HIDDEN_ENDING) ? path.slice(0, -HIDDEN_ENDING.length) : path)
  return new Map(filesIn(folder).map((file) => [inCopy(relative(folder, file)), file]))
}

/** What the checks name in {BENCH}. A setup script is no test, and may hold the answer. */
function checkScriptsOf(task: IntentTask): Map<string, string> {
  const oracle = { ...task.oracle, setup: [], hidden_files: undefined }
  const secret = new Set([task.file, ...solutionsOf(task), ...hiddenFilesOf(task).values()])
  const files = helpersOf({ ...task, install: undefined, oracle }).flatMap(filesIn)
  return new Map(
    files.filter((file) => !secret.has(file)).map((file) => [join(HELPERS_FOLDER, relative(task.bench, file)), file]),
  )
}

/** Puts the task's hidden tests in the copy, as files of the arm, and gives the words that go after its request. */
export async function showHiddenTests(workbench: Workbench, targets: readonly string[]): Promise<string> {
  const { task } = workbench
  const shown: string[] = []
  let room = MOST_QUOTED_CHARACTERS
  for (const [path, file] of [...hiddenFilesOf(task), ...checkScriptsOf(task)]) {
    const text = decodeValidText(readFileSync(file), { keepBom: true })
    if (text === undefined || text === workbench.readFile(path)) continue
    await workbench.addArmFile(path, text)
    const fits = text.length <= room
    if (fits) room -= text.length
    shown.push(fits ? tagged({ file: `${path}\n\n${text}` }) : `${path} is too long to quote.`)
  }
  const commands = task.oracle.checks.map(({ run }) => run.replaceAll('{BENCH}', HELPERS_FOLDER))
  return [
    'These commands will judge your work. {junit} stands for the path of a report.',
    tagged({ commands: commands.join('\n') }),
    ...(targets.length > 0 ? [`These tests fail now, and must pass: ${listSome([...targets], 30)}.`] : []),
    ...(shown.length > 0
      ? ['Their files are in the repository. Read them, and leave them as they are.', ...shown]
      : []),
  ].join('\n\n')
}

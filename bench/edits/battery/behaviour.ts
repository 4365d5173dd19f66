import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { codeOf, programText, tryParseJson } from '../../files/index.js'
import { describeEnd, runProcess, withScratch, type ProcessOptions, type SandboxMode } from '../../workspace/index.js'
import type { EditTask } from './pool.js'

const CHECK_TIMEOUT_MS = 20_000

export interface Confinement {
  sandbox: SandboxMode
  signal?: AbortSignal | undefined
}

type Judged = Pick<EditTask, 'files' | 'expect' | 'check'>

/** Runs the task's checks on these files, bounded and confined. Gives what is wrong, or nothing. */
export async function whyWrong(
  task: Judged,
  files: Readonly<Record<string, string>>,
  { sandbox, signal }: Confinement,
): Promise<string | undefined> {
  return withScratch('edit', async (cwd) => {
    const manifest: Record<string, string> = task.expect ? { 'package.json': '{ "type": "module" }\n' } : {}
    if (!writeFiles(cwd, { ...manifest, ...files, ...task.check?.files }))
      return 'A file of the edit is in the way of the checks.'
    const options = { cwd, signal, timeoutMs: CHECK_TIMEOUT_MS, sandbox: { mode: sandbox } }
    return (await whyUnexpected(task, options)) ?? (await whyCheckFails(task, options))
  })
}

function writeFiles(folder: string, files: Readonly<Record<string, string>>): boolean {
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), text)
    }
    return true
  } catch (error) {
    if (['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return false
    throw error
  }
}

async function whyUnexpected({ files, expect }: Judged, options: ProcessOptions): Promise<string | undefined> {
  if (!expect) return undefined
  const modules = Object.keys(files).filter((path) => /\.m?js$/.test(path))
  const stdin = JSON.stringify({ modules, expressions: Object.keys(expect) })
  const run = await runProcess(
    [process.execPath, '--max-old-space-size=256', '--input-type=module', '--eval', programText('edits/evaluate.mjs')],
    { ...options, stdin },
  )
  const values = z.array(z.unknown()).safeParse(tryParseJson(run.stdout.split('\n').at(-1) ?? '')).data
  if (run.exitCode !== 0 || !values) {
    const error = /^\w*Error\b.*/m.exec(run.stderr)?.[0].replaceAll(options.cwd, '.') ?? 'no result'
    return `The code ${describeEnd(run)}: ${error.slice(0, 200)}`
  }
  for (const [index, [expression, expected]] of Object.entries(expect).entries()) {
    if (isDeepStrictEqual(values[index], expected)) continue
    return `${expression} gives ${JSON.stringify(values[index] ?? null).slice(0, 200)}, not ${JSON.stringify(expected)}.`
  }
  return undefined
}

async function whyCheckFails({ check }: Judged, options: ProcessOptions): Promise<string | undefined> {
  if (!check) return undefined
  const run = await runProcess(check.run, { ...options, mustStart: true })
  return run.exitCode === 0 ? undefined : `The check ${describeEnd(run)}.`
}

import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { generatedTests } from '../simplify/comparison/generated-test.js'
import { evaluate } from '../simplify/evaluate.js'
import { oneStepProfile, type OneStepOptions } from '../simplify/one-step.js'
import { freeze } from '../simplify/plan/freeze.js'
import type { Report } from '../simplify/result.js'
import { locate } from '../simplify/source/locate.js'
import { makeScratch, removeTree } from '../workspace/index.js'
import { scratchFolder, writeFiles } from './scratch.js'

type Files = Record<string, string>
export type Judged = Report & { trees: Files[] }

export const REPORT = ` && echo '<testsuite><testcase name="a"/></testsuite>' > {junit}`
/** The interpreter itself, since a version manager's shim takes longer to start than Python does. */
export const python: string =
  spawnSync('python3', ['-c', 'import sys; print(sys.executable)']).stdout?.toString().trim() ?? ''
export const hasPython: boolean = python !== ''

/** Evaluates the edits to a project, whose tests pass if `command` exits 0. */
export async function judge(
  before: Files,
  edits: Files,
  command: string,
  options: Partial<OneStepOptions> = {},
): Promise<Judged> {
  const scratch = makeScratch('judge')
  const [baseline, candidate] = [join(scratch, 'baseline'), join(scratch, 'candidate')]
  const after = { ...before, ...edits }
  try {
    writeFiles(baseline, before)
    writeFiles(candidate, after)
    // Reading certificates would take most of each Node process's time.
    const profile = oneStepProfile({ test: `NODE_EXTRA_CA_CERTS= ${command}${REPORT}`, sandbox: 'off', ...options })
    const report = await evaluate(await freeze(profile, await locate({ baseline, candidate })))
    return { ...report, trees: [before, after] }
  } finally {
    removeTree(scratch)
  }
}

/** The exit codes of one generated test, on the baseline and on the candidate. */
export function runGeneratedTest({ coverage, trees }: Judged, at: number, program: string): (number | null)[] {
  const [file, text] = generatedTests(coverage?.functions ?? []).at(at) ?? ['none', '']
  const env = { PATH: process.env['PATH'] }
  return trees.map((tree) => spawnSync(program, [file], { cwd: scratchFolder({ ...tree, [file]: text }), env }).status)
}

export function differences({ findings }: Report): (string | undefined)[] {
  return findings
    .filter(({ code }) => code === 'behaviour_differs')
    .map(({ message }) => /: (.*)\. A test/.exec(message)?.[1])
}

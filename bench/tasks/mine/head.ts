import { Fault, InputError } from '../../files/index.js'
import { shellQuote } from '../../text/index.js'
import { ALL_HOSTS, describeEnd } from '../../workspace/index.js'
import { JUNIT_PLACEHOLDER, passingIds, withReporter, type TestRun } from '../../project/index.js'
import { leftOutSoFar } from '../format/left-out.js'
import { NOT_FOUND } from '../measure/checks.js'
import type { Service } from '../format/format.js'
import type { Draft } from './draft.js'
import { failingIds } from './evidence.js'
import { Repository } from './history.js'
import { casesOf, outputTail, probe, type ProbeSettings } from './probe.js'
import { withTestFiles } from './test-line.js'

export interface TestSettings extends ProbeSettings {
  /** A shell line; `{junit}` stands for the path of its report, `{tests}` for a commit's test files. */
  test: string
  install?: string | undefined
  /** The tasks' `include`. */
  include?: string[] | undefined
  services?: Service[] | undefined
  /** The tests need the network. */
  network?: boolean | undefined
  allowHost?: string[] | undefined
}

/** What the test command does at HEAD. */
export interface HeadRun {
  /** The command as given, or with the flags that make it write a report. */
  line: string
  /** Null when it writes no report. */
  passing: number | null
  failing: string[]
  seconds: number
}

/** What a mined task keeps of the settings. `*` opens the network to its checks alone: an agent could find the real fix. */
export function withSettings(draft: Draft, settings: TestSettings): Draft {
  const { install, include, services, network, allowHost = [], agentEnv } = settings
  const named = allowHost.filter((host) => host !== ALL_HOSTS)
  const hosts = { network: allowHost.includes(ALL_HOSTS) || network, allow_hosts: named.length > 0 ? named : undefined }
  return { ...draft, install, include, services, oracle: { ...draft.oracle, ...hosts, env: agentEnv } }
}

export function draftOfHead({ root, head }: Repository, settings: TestSettings): Draft {
  const empty = { id: 'head', messy_request: 'Change nothing.', hidden: new Map(), reference: undefined }
  return withSettings({ ...empty, fixture: { repo: root, commit: head }, oracle: { allow_any_change: true } }, settings)
}

/** Throws an `InputError` unless the command works in a fresh copy of HEAD. */
export async function tryAtHead(repository: Repository, settings: TestSettings): Promise<HeadRun> {
  const draft = draftOfHead(repository, settings)
  const reporting = withReporter(settings.test, await repository.packageScripts(repository.head))
  const summarize = (line: string, run: TestRun): HeadRun => ({
    line,
    passing: run.report.state === 'read' ? passingIds(casesOf(run)).length : null,
    failing: failingIds(run),
    seconds: run.durationMs / 1000,
  })
  try {
    const guessed =
      reporting === undefined ? undefined : await probe(draft, 'before', withTestFiles(reporting, []), settings)
    if (reporting && guessed && passingIds(casesOf(guessed)).length > 0) return summarize(reporting, guessed)
    // Only a run that the added flags may have broken is worth repeating without them.
    const isFinal = guessed && (guessed.timedOut || guessed.exitCode === NOT_FOUND)
    const run = isFinal ? guessed : await probe(draft, 'before', withTestFiles(settings.test, []), settings)
    const works = run.report.state === 'exit-code-only' ? run.exitCode === 0 : passingIds(casesOf(run)).length > 0
    if (works) return summarize(settings.test, run)
    throw new InputError(explain(repository, run, settings))
  } catch (error) {
    throw error instanceof Fault
      ? new InputError(`${repository.root}: at HEAD: ${error.message}`, { cause: error })
      : error
  }
}

export async function tryTestCommand(repo: string, settings: TestSettings): Promise<HeadRun> {
  return tryAtHead(await Repository.open(repo), settings)
}

function explain({ root }: Repository, run: TestRun, { test, install, network }: TestSettings): string {
  const { report } = run
  const reported =
    report.state === 'read'
      ? ', and no test passed'
      : report.state === 'unusable' && test.includes(JUNIT_PLACEHOLDER)
        ? ` (${report.problem})`
        : ''
  // vitest itself needs pathe, so in that project it cannot start without the installed release.
  const releases = leftOutSoFar(root).filter((path) => /(?:node_modules|site-packages)\//.test(path))
  const cures = [
    run.timedOut && 'To give it more time, raise --timeout.',
    install === undefined && "Install its dependencies in the clone, or give --install (such as --install 'npm ci').",
    run.capabilities.blocksNetwork && !network && 'If it needs a server, give --allow-host HOST, or --network for all.',
    run.capabilities.confinesFiles && 'If it needs files from outside the repository, give --agent-mount PATH.',
    releases.length > 0 &&
      `If the test runner needs this project's own release, give ${releases.map((path) => `--include ${shellQuote(path)}`).join(' ')}. An agent may find the answer there.`,
  ].filter(Boolean)
  const cure = ['Check that it passes in your clone. Here it runs in a fresh copy of the last commit.', ...cures].join(
    '\n- ',
  )
  return `${root}: at HEAD, \`${test}\` ${describeEnd(run)}${reported}.${outputTail(run, 15)}\n${cure}`
}

import { resolve } from 'node:path'
import { InvalidArgumentError, type Command } from '@commander-js/extra-typings'
import { gateConditions } from '../gate.js'
import { DEFAULT_MAX_CODE, MOST_RUNS } from '../inventory/settings.js'
import { InputError } from '../../files/index.js'
import { budgetOption, yesOption } from '../../model/index.js'
import { sandboxOption, type SandboxMode } from '../../workspace/index.js'
import { commaList, positiveNumber, repeatable, wholeNumber } from '../../terminal/index.js'

export interface AuditFlags {
  project: string
  spec?: string[]
  list?: true
  suggest?: true
  confirm?: string | true
  skeletons?: true
  sarif?: string
  summary?: string
  accept?: true
  changed?: string
  reply?: string
  requirement?: string
  code?: string[]
  runs?: number
  codebase?: string
  model?: string
  command?: string
  commandEnv?: string[]
  mock?: true
  maxTokens?: number
  temperature?: number
  concurrency: number
  maxCode: number
  cache: boolean
  execute: boolean
  sandbox: SandboxMode
  failOn?: string[]
  dryRun?: true
  budgetUsd?: number
  yes?: true
  json?: true
}

function runs(value: string): number {
  if (wholeNumber(1)(value) <= MOST_RUNS) return Number(value)
  throw new InvalidArgumentError(`Give at most ${MOST_RUNS}.`)
}

function conditions(value: string, earlier: string[] = []): string[] {
  const known = commaList(value).map((given) => {
    const found = gateConditions.find((name) => name.toLowerCase() === given.toLowerCase())
    if (found === undefined) throw new InvalidArgumentError(`Choose from ${gateConditions.join(', ')}.`)
    return found
  })
  return [...earlier, ...known]
}

export function withAuditFlags(command: Command): Command<[string[]], AuditFlags & Record<string, unknown>> {
  return command
    .argument('[ID...]', 'the requirements to audit; with none, a terminal asks')
    .option('--project <DIR>', "the project's root", '.')
    .option('--spec <PATH>', 'a spec file or folder, in place of those that the audit finds; repeatable', repeatable)
    .option('--list', 'print the requirements and their code; no model is called')
    .option('--suggest', 'search for code that has no tag; in an audit, the model chooses among the candidates')
    .option(
      '--confirm [PICKS]',
      'save these candidates, such as 1,t2, as the code of the IDs; with none, a terminal asks',
    )
    .option('--skeletons', 'with --list: write a skipped test for each requirement that has none')
    .option('--changed <REF>', 'offer the requirements that changed since this git ref')
    .option(
      '--reply <ANSWER>',
      'with --changed: all, none, a list, or skip-arrow (do not offer these segments for a while)',
    )
    .option('--requirement <TEXT>', 'audit this one requirement, in any project')
    .option('--code <FILE...>', 'its code: files, or FILE:FROM-TO')
    .option('--runs <N>', "blind runs per direction (default: the project's default-runs, else 3)", runs)
    .option('--codebase <LINE>', "a line about the project for the A direction (default: its manifest's)")
    .option('--model <MODEL>', 'the model (default: OPENAI_MODEL)')
    .option('--command <COMMAND>', 'a one-shot command in place of the endpoint; `claude -p` is a preset')
    .option('--command-env <NAME>', 'an environment variable that the command gets; repeatable', commaList)
    .option('--mock', 'scripted replies; no model is called')
    .option('--max-tokens <N>', 'the most tokens in one reply', wholeNumber(1))
    .option('--temperature <T>', "for every call (default: the endpoint's)", positiveNumber)
    .option('--concurrency <N>', 'calls at a time', wholeNumber(1), 10)
    .option('--max-code <CHARACTERS>', 'refuse a requirement with more code', wholeNumber(1), DEFAULT_MAX_CODE)
    .option('--no-cache', 'neither read nor write the cache')
    .option('--no-execute', 'run no code')
    .addOption(sandboxOption('executed functions'))
    .option('--fail-on <CONDITIONS>', `exit 1 on any of: ${gateConditions.join(', ')}`, conditions)
    .option('--accept', "add this audit's findings to the list that --fail-on passes")
    .option('--sarif <FILE>', 'write the findings as SARIF 2.1.0')
    .option('--summary <FILE>', "write Markdown for a pull request's comment or a job's page")
    .option('--dry-run', 'print the estimate and stop')
    .addOption(budgetOption)
    .addOption(yesOption)
    .option('--json', 'print one JSON value')
}

export function checkCombination(ids: string[], flags: AuditFlags): void {
  const { list, changed, reply, requirement, code, failOn, spec, confirm, suggest, skeletons } = flags
  const scopes = [
    ids.length > 0 && !list && confirm === undefined && 'IDs',
    confirm !== undefined && '--confirm',
    list && '--list',
    changed !== undefined && '--changed',
    requirement !== undefined && '--requirement',
  ].filter(Boolean)
  if (scopes.length > 1) throw new InputError(`Give ${scopes.join(' or ')}, not both.`)
  if ((requirement === undefined) !== (code === undefined))
    throw new InputError('Give --requirement TEXT and --code FILE together.')
  if (spec && requirement !== undefined) throw new InputError('Give --spec or --requirement, not both.')
  if (requirement?.trim() === '') throw new InputError('--requirement is empty. Give the text of one requirement.')
  if (reply !== undefined && changed === undefined)
    throw new InputError('--reply answers the question of --changed REF. Add that.')
  if (list && failOn)
    throw new InputError('--list audits nothing, so --fail-on could never fail. Give IDs or --changed REF.')
  if (skeletons && !list) throw new InputError('--skeletons goes with --list. Add that.')
  if (suggest && requirement !== undefined) throw new InputError('Give --suggest or --code, not both.')
  checkOutputs(flags)
}

function checkOutputs({ list, confirm, dryRun, sarif, summary, accept, failOn }: AuditFlags): void {
  const idle = (list && '--list') ?? (confirm === undefined ? dryRun && '--dry-run' : '--confirm')
  const output = [
    sarif && '--sarif',
    summary && '--summary',
    accept && '--accept',
    !dryRun && failOn && '--fail-on',
  ].find(Boolean)
  if (idle && output) throw new InputError(`${idle} audits nothing, so it cannot go with ${output}. Leave one out.`)
  if (accept && failOn) throw new InputError('With --accept, --fail-on could never fail. Leave one out.')
  if (sarif && summary && resolve(sarif) === resolve(summary))
    throw new InputError('--sarif and --summary name one file. Give each its own.')
}

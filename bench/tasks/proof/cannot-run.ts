import { dirname, isAbsolute, parse, relative, resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { checkTests, isRunnableTest, type TestCase } from '../../project/index.js'
import { oneLine } from '../../text/index.js'
import { isInside } from '../../workspace/index.js'
import type { Check } from '../format/format.js'

/** The untouched tree, and what the agent may add to it. */
export interface Scene {
  root: string
  files: readonly string[]
  /** Where the hidden files are put. */
  hidden: readonly string[]
  /** The request, the user's answer and `must_change`. What they name may be the agent's to write or remove. */
  brief: string
  /** Whether a file that the agent writes here is still there for the checks. */
  keeps: (path: string) => boolean
}

interface Failure {
  output: string
  exitCode?: number | null | undefined
  cases?: readonly TestCase[] | undefined
}

/** Said by a runner or a package manager before any of the project's code has run. */
const RUNNER_COMPLAINTS = [
  /^\S*python[\d.]*: No module named .*/m,
  /^npm (?:error|ERR!) (?:Missing script|could not determine executable|npx canceled|code E(?:NOTFOUND|AI_AGAIN|CONNREFUSED)).*/m,
  /^\S*node: bad option.*/m,
  /^.*error: unrecognized arguments.*(?=\n\s+inifile:)/m,
  /ReferenceError: (?:describe|it|test|expect|jest|vi) is not defined/,
]
const MISSING_PROGRAM = /^\S*sh: (?:(?:line )?\d+: )?(\S+): (?:(?:command )?not found|No such file or directory)/gm
const MISSING_FILE =
  /(?:can't open file '|Could not find '|file or directory not found: |sh: \d+: (?:cannot|Can't) open )([^'\s:]+)/g
const MISSING_IMPORT =
  /(?:Cannot find (?:module|package)|Failed to resolve import|Failed to load url) ['"]?([^'"\n(]+?)(?:['"]| \(resolved id[^)]*\))(?:(?: imported from | from | in |\nRequire stack:\n- )['"]?([^'"\n]+))?/g
const MISSING_PYTHON_MODULE = /No module named '(\w+)[\w.]*'/g
/** Node and Python both name the file, quote the line, and then say what is wrong. A missing export is no such error. */
const UNREADABLE_FILE =
  /^(?:(?:file:\/\/)?(\/.+):\d+|E? +File "(.+)", line \d+)\n(?:(?!.*File ").*\n){1,3}E? *(?:(?:Syntax|Indentation)Error: (?!The requested module|Named export)|ReferenceError: require is not defined).*/gm
const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv)\//

/**
 * Why a check that failed on the untouched tree would fail whatever an agent did, if its output shows that.
 * `Cannot find module '../src/new.js'` is the task; `Cannot find module 'chai'` is a broken check.
 */
export function whyCannotRun(
  { tests }: Check,
  { output: raw, exitCode, cases }: Failure,
  scene: Scene,
): string | undefined {
  const output = stripVTControlCharacters(raw)
  const complaint = RUNNER_COMPLAINTS.map((pattern) => pattern.exec(output)?.[0]).find(Boolean)
  const first = (pattern: RegExp, isBroken: (name: string, other?: string) => boolean): string | undefined =>
    [...output.matchAll(pattern)].find(([, name, other]) => isBroken(name ?? other ?? '', other))?.[0]
  const found =
    complaint ??
    first(MISSING_IMPORT, (name, from) =>
      /^[./]/.test(name) ? isOutOfReach(resolve(scene.root, dirname(from ?? '.'), name), scene) : !isOwn(name, scene),
    ) ??
    first(MISSING_PYTHON_MODULE, (name) => !isOwn(name, scene)) ??
    first(MISSING_FILE, (path) => isOutOfReach(path, scene)) ??
    first(MISSING_PROGRAM, (name) => (name.includes('/') ? isOutOfReach(name, scene) : !isOwn(name, scene))) ??
    first(UNREADABLE_FILE, (path) => isOutOfReach(path, scene))
  if (found !== undefined) return oneLine(found.replaceAll(`${scene.root}/`, ''), 300)
  const reportsNone = tests && checkTests(cases ?? [], tests).missing.length === new Set(tests).size
  return reportsNone && exitCode === 0 ? `it exits 0 and reports none of its tests, such as "${tests[0]}"` : undefined
}

/** Nothing that an agent writes at this path reaches the checks. */
function isOutOfReach(given: string, { root, hidden, keeps }: Scene): boolean {
  const place = isAbsolute(given) ? given : resolve(root, given)
  if (!isInside(root, place)) return true
  const path = relative(root, place)
  return INSTALLED.test(path) || hidden.includes(path) || (isRunnableTest(path) && !keeps(path))
}

/** A bare name that may stand for the project's own code: an alias, one of its folders or modules, or a name in the brief. */
function isOwn(specifier: string, { files, brief }: Scene): boolean {
  if (/^(?:[#~$]|@\/)/.test(specifier)) return true
  const [head = '', next = ''] = specifier.split('/')
  const names = head.startsWith('@') ? [head.slice(1), next] : [head]
  const known = new Set([
    ...brief.toLowerCase().split(/[^\w-]+/),
    ...files.flatMap((path) => [...dirname(path).split('/'), ...(path.endsWith('.py') ? [parse(path).name] : [])]),
  ])
  return names.some((name) => known.has(name) || known.has(name.toLowerCase()))
}

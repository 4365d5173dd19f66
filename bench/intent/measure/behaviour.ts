import { basename, normalize } from 'node:path'
import type { Step } from '../../agents/index.js'
import type { Behaviour } from '../../experiment/index.js'
import { commandsIn } from '../../workspace/index.js'

interface Call {
  name: string
  input: Record<string, unknown>
  result: string | undefined
}

const SHELL_TOOL = /bash|shell|command|exec|terminal/i
const READING_TOOL = /^(?:read|view|open)(?:_?(?:many_)?files?)?$/i
const PATH_KEYS = ['path', 'file_path', 'filePath', 'absolute_path', 'paths']
const READING_PROGRAM = /^(?:cat|head|tail|nl|less|more|bat|sed)$/
const RUNS_TESTS = new RegExp(
  String.raw`^(?:(?:npx|bunx|pnpm(?: exec)?|yarn|(?:uv|poetry|pipenv) run|bundle exec|timeout \S+)(?: -\S+)* )*(?:` +
    [
      String.raw`(?:vitest|jest|mocha|ava|tap|pytest|py\.test|tox|nox|rspec|phpunit|ctest)(?: |$)`,
      String.raw`(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mvnw?|gradlew?|make|just|rake|mix|swift)(?: \S+){0,4}? (?:test(?::\S+)?|nextest)(?: |$)`,
      String.raw`npm t(?: |$)`,
      String.raw`python[\d.]* (?:-\S+ )*(?:-m (?:pytest|unittest)|manage\.py test|(?:\S*/)?test_\S+\.py)`,
      String.raw`(?:node|tsx) (?:\S+ )*?(?:--test(?: |$)|\S+\.(?:test|spec)\.[cm]?[jt]s)`,
    ].join('|') +
    ')',
)
/** As the built-in agent, Claude Code, Codex and Gemini CLI word it. */
const EXIT_CODE =
  /^(?:The command exited|(?:Error: )?Exit code:?|Process exited with code) (-?\d+)|"exit_code": ?(-?\d+)/im
const KILLED = /^The command (?:timed out|was killed)/
/** Codex hands back a slow command while it still runs, and gives its exit code through this tool. */
const WAITING_TOOL = 'write_stdin'
/** These give an exit code only when it is not 0. */
const SILENT_ON_SUCCESS = new Set(['Bash', 'run_shell_command'])

/** What an agent did with its tools. All null for one that works without them, or out of our sight. */
export function toolUseOf(steps: readonly Step[], hadTools: boolean): Behaviour {
  const calls = steps.flatMap(({ tool_calls = [], observation }) =>
    tool_calls.map(({ tool_call_id, function_name, arguments: input }) => ({
      name: function_name,
      input,
      result: observation?.results.find(({ source_call_id }) => source_call_id === tool_call_id)?.content,
    })),
  )
  if (calls.length === 0 && !hadTools) return { toolCalls: null, filesRead: null, ranTests: null, failedCommands: null }
  const shellCalls = calls.filter((call) => lineOf(call) !== undefined)
  const commands = shellCalls.flatMap((call) => commandsIn(lineOf(call) ?? ''))
  const lateEnds = calls.filter(({ name, result = '' }) => name === WAITING_TOOL && EXIT_CODE.test(result))
  const failures = [...shellCalls, ...lateEnds].filter(({ result }) => result !== undefined).map(hasFailed)
  const paths = [...calls.flatMap(pathsReadByTool), ...commands.flatMap(pathsReadByCommand)]
  return {
    toolCalls: calls.length,
    filesRead: new Set(paths.map(normalize)).size,
    ranTests: Number(
      commands.some(([program = '', ...rest]) => RUNS_TESTS.test([basename(program), ...rest].join(' '))),
    ),
    failedCommands: failures.includes(undefined) ? null : failures.filter(Boolean).length,
  }
}

function lineOf({ name, input }: Call): string | undefined {
  const line = SHELL_TOOL.test(name) ? (input['command'] ?? input['cmd']) : undefined
  if (!Array.isArray(line)) return typeof line === 'string' ? line : undefined
  return /^-[a-z]*c$/.test(String(line[1])) ? String(line[2]) : line.join(' ')
}

function hasFailed({ name, result = '' }: Call): boolean | undefined {
  if (KILLED.test(result)) return true
  const match = EXIT_CODE.exec(result)
  if (match) return Number(match[1] ?? match[2]) !== 0
  return SILENT_ON_SUCCESS.has(name) || /^Process running with session/m.test(result) ? false : undefined
}

function pathsReadByTool({ name, input }: Call): string[] {
  if (!READING_TOOL.test(name) && input['command'] !== 'view') return []
  return PATH_KEYS.flatMap((key) => input[key]).filter((path) => typeof path === 'string')
}

/** `sed -n 1,80p a.js` reads a.js; `sed -i s/a/b/ a.js` does not. */
function pathsReadByCommand([program = '', ...words]: string[]): string[] {
  const name = basename(program)
  if (!READING_PROGRAM.test(name) || (name === 'sed' && !words.includes('-n'))) return []
  return words.filter((word) => !/^-|^\+?\d+$/.test(word)).slice(name === 'sed' ? 1 : 0)
}

/** Lines added plus lines removed. */
export function linesChangedIn(diff: string): number {
  let inHunk = false
  let lines = 0
  for (const line of diff.split('\n')) {
    if (line.startsWith('@@') || line.startsWith('diff ')) inHunk = line.startsWith('@@')
    else if (inHunk && /^[+-]/.test(line)) lines++
  }
  return lines
}

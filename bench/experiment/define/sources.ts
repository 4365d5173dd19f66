import { basename, dirname, relative } from 'node:path'
import { groupBy, sha256 } from '../../text/index.js'
import type { Plan, SourcePart } from '../plan/plan.js'
import { isScript, readWithImports } from './imports.js'

const STATEMENT_START =
  /^(?=(?:export|import|const|let|var|function|class|async|await|for|if|type|interface)\b|[\w$.]+\()/m
const DECLARED = /^(?:export\s+)?(?:const|let|var|class|(?:async\s+)?function\*?)\s+([\w$]+)/
const LEAVES_NO_CODE = /^(?:export\s+)?(?:import\s+type|type|interface)\s/
const COMMENT_OR_BLANK = /^\s*(?:\/\/|\/\*|\*(?:[ /]|$)|$)/
const TEXT_CONSTANT = /^(?:export\s+)?\w+\s+[\w$]+(?::\s*string)?\s*=\s*['"`]/
const FUNCTION = /^(?:export\s+)?(?:(?:async\s+)?function\b|const [\w$]+ = (?:async\b|\(.*=>))/
const LINKS_MODULES = /^(?:import\b|export\s*[{*])/
const DECLARES_EXPERIMENT = /\bexperiment\s*[(<]/
/** Where an id or a name may stand: in quotes, or as a key. */
const NAME = /'([^'\n]*)'|"([^"\n]*)"|([\w$]+)\s*:|^(?:export )?(?:const|function|async function) ([\w$]+)/gm

/**
 * What `--resume` knows of a suite's code: a hash of each top-level declaration of the suite file and of its local
 * imports, and of each imported data file. The call of `experiment` is left out, since the plan holds its values.
 */
export function sourcesOf(suiteFile: string, { tasks, arms }: Plan): Plan['sources'] {
  const files = [...readWithImports(suiteFile)]
  const [entry] = files[0] ?? []
  if (entry === undefined) return undefined
  const planned = new Set([...tasks.map(({ id }) => id), ...arms.map(({ name }) => name)])
  const parts = files.flatMap(([path, whole]) =>
    partsOf(path, whole).flatMap(([name, text]) => {
      const declares = isScript(path) && DECLARES_EXPERIMENT.test(text)
      if (declares && path === entry) return []
      const named = new Set([...text.matchAll(NAME)].map((match) => match.slice(1).join('')))
      const part = {
        hash: sha256(text).slice(0, 16),
        names: [...named].filter((each) => planned.has(each)).length || undefined,
        extensible: extensibleBy(text, name || basename(path), path === entry || declares),
      }
      return [[relative(dirname(entry), path) + (name && ` (${name})`), part] as const]
    }),
  )
  return Object.fromEntries(parts)
}

/** Which extension of a run may have edited this part. `const N = 8` beside the experiment may count its tasks. */
function extensibleBy(text: string, name: string, besideExperiment: boolean): SourcePart['extensible'] {
  if (TEXT_CONSTANT.test(text)) return undefined
  if (LINKS_MODULES.test(text) || (besideExperiment && !FUNCTION.test(text))) return 'any'
  return besideExperiment || /tasks|cases/i.test(name) ? 'tasks' : undefined
}

/** A script's statements by the name that they declare. Those that declare none, like a data file, go under ''. */
function partsOf(path: string, text: string): [name: string, text: string][] {
  if (!isScript(path)) return [['', text]]
  const statements = text
    .split(STATEMENT_START)
    .map(withoutTrailingComments)
    .filter((statement) => statement !== '' && !LEAVES_NO_CODE.test(statement))
  return [...groupBy(statements, nameOf)].map(([name, same]) => [name, same.join('\n')])
}

function nameOf(statement: string): string {
  if (LINKS_MODULES.test(statement)) return 'imports'
  if (DECLARES_EXPERIMENT.test(statement)) return 'experiment'
  return DECLARED.exec(statement)?.[1] ?? ''
}

function withoutTrailingComments(statement: string): string {
  const lines = statement.split('\n')
  return lines.slice(0, lines.findLastIndex((line) => !COMMENT_OR_BLANK.test(line)) + 1).join('\n')
}

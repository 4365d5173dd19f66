import { existsSync, statSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import { z } from 'zod'
import { InputError, packagePath, parseValue, readYaml } from '../../files/index.js'
import { isInside } from '../../workspace/index.js'
import { formatOf, isStructured } from '../../project/index.js'
import type { Assessment } from '../subject.js'
import { gapTypes, type GapType } from './formats.js'

/** A function, in a file that is given relative to the engine's root. */
export interface Culprit {
  file: string
  function: string
}

export interface GapMap {
  /** The package for the built-in engine; for a command, the working folder, unless its map points elsewhere. */
  root: string
  culpritOf: (type: GapType, assessment: Assessment) => Culprit | undefined
}

const culpritSchema = z.preprocess(
  (value) =>
    typeof value === 'string' ? /^(?:(?<file>[^#]+?)(?:::?|#))?(?<function>[\w$.]+)$/.exec(value)?.groups : value,
  z.object({ file: z.string().optional(), function: z.string() }, 'write it as "engine.py:function_name"'),
)
const entriesSchema = z.partialRecord(z.enum([...gapTypes, 'default']), culpritSchema)
type Entries = z.infer<typeof entriesSchema>

const READER = 'bench/project/requirements'
const ENGINE = 'bench/specs/engine'
const BUILT_IN: Record<GapType, { prose: string; dsl: string }> = {
  MANDATORY_UNCOVERED: { prose: `${READER}/prose/keywords:forceOf`, dsl: `${READER}/dsl:entriesOf` },
  MISSING_DIMENSION: { prose: `${ENGINE}/imperative:toImperative`, dsl: `${ENGINE}/imperative:toImperative` },
  ORPHAN_SPEC_CLAUSE: { prose: `${READER}/prose/section:sectionRequirements`, dsl: `${READER}/dsl:requirementsIn` },
  LOW_SIGNAL_ITEM: { prose: `${READER}/prose/section:statedIn`, dsl: `${READER}/dsl:thingOf` },
  INVALID_ACTIONABILITY: { prose: `${ENGINE}/imperative:toImperative`, dsl: `${ENGINE}/imperative:toImperative` },
  HEURISTIC_OVERRIDE: { prose: `${ENGINE}/build:buildChecklist`, dsl: `${ENGINE}/build:buildChecklist` },
}

/** An installed package has only the compiled engine. */
export function hasEngineSource(): boolean {
  return existsSync(packagePath('bench/specs/engine/build.ts'))
}

/** A user's engine names its functions in a file, or under `gap_map` in its output. */
export function gapMapFor(command: string | undefined, file?: string): GapMap {
  if (command === undefined) return { root: packagePath(), culpritOf: builtInCulprit }
  const given = file === undefined ? undefined : readYaml(file, entriesSchema, { what: 'gap map' })
  const placeOf = (culprit: { file?: string }): string => {
    if (culprit.file === undefined) return scriptOf(command)
    const besideMap = resolve(dirname(file ?? '.'), culprit.file)
    return existsSync(besideMap) ? besideMap : resolve(culprit.file)
  }
  const elsewhere = Object.values(given ?? {})
    .map(placeOf)
    .find((path) => !isInside(resolve('.'), path))
  const root = elsewhere === undefined ? resolve('.') : dirname(elsewhere)
  return {
    root,
    culpritOf(type, { checklists }) {
      const entries = given ?? entriesInOutput(checklists[0]?.['gap_map'])
      const culprit = entries[type] ?? entries.default
      return culprit && { ...culprit, file: relative(root, placeOf(culprit)) }
    },
  }
}

/** Where a function that is named without its file lies: in the last file that the command names. */
function scriptOf(command: string): string {
  const words = (command.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, ''))
  const script = words.findLast((word) => existsSync(word) && statSync(word).isFile())
  if (script !== undefined) return resolve(script)
  throw new InputError('The gap map names a function without its file. Write it as "engine.py:function_name".')
}

function entriesInOutput(value: unknown): Entries {
  return parseValue(value ?? {}, entriesSchema, `"gap_map" in the engine's output`)
}

function builtInCulprit(type: GapType, { subject }: Assessment): Culprit {
  const structured = subject.specs.every((spec) => isStructured(formatOf(spec)))
  const [path = '', name = ''] = BUILT_IN[type][structured ? 'dsl' : 'prose'].split(':')
  return { file: hasEngineSource() ? `${path}.ts` : `dist/${path}.js`, function: name }
}

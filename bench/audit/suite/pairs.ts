import { z } from 'zod'
import { InputError } from '../../files/index.js'
import { wholeFile } from '../inventory/regions.js'
import { repliesSchema, type Replies } from '../mock.js'
import { kinds } from '../result.js'
import type { Subject } from '../subject.js'
import { readFixtures } from './cases.js'

const pairSchema = z.strictObject({
  version: z.literal(1),
  requirement: z.string(),
  /** Requirements that the same code also implements. */
  siblings: z.array(z.string()).default([]),
  language: z.enum(['js', 'ts', 'py']),
  /** The clean control: one function. */
  code: z.string(),
  plant: z.strictObject({ find: z.string(), replace: z.string(), kind: z.enum(kinds), what: z.string() }),
  /** For the mock's adapter call. */
  parameters: z.array(z.unknown()),
})
type Pair = z.infer<typeof pairSchema> & { id: string }

/** One side of a pair. Nothing in `subject` says which. */
export interface PairTask {
  id: string
  pair: string
  subject: Subject
  /** The lines of the planted drift; null for the control. */
  planted: { startLine: number; endLine: number } | null
  mock: Replies
}

export function loadPairTasks(): PairTask[] {
  return readFixtures('pairs', pairSchema).flatMap((pair) => {
    const { id, code, plant } = pair
    const [before = '', ...after] = code.split(plant.find)
    if (after.length !== 1) throw new InputError(`The pair ${id} must hold the text of \`plant.find\` exactly once.`)
    const drifted = before + plant.replace + after.join('')
    const startLine = before.split('\n').length
    const planted = { startLine, endLine: startLine + plant.replace.split('\n').length - 1 }
    return [
      {
        id: `${id}-control`,
        pair: id,
        subject: subjectWith(code, pair),
        planted: null,
        mock: repliesFor(pair, undefined),
      },
      {
        id: `${id}-drift`,
        pair: id,
        subject: subjectWith(drifted, pair),
        planted,
        mock: repliesFor(pair, drifted.split('\n')[startLine - 1]),
      },
    ]
  })
}

function subjectWith(source: string, { requirement, siblings, language }: Pair): Subject {
  return {
    id: 'PAIR-001',
    segment: 'pairs',
    text: requirement,
    verbatim: requirement,
    spec: null,
    design: null,
    files: [{ file: `unit.${language}`, source, regions: [wholeFile(source)] }],
    tests: [],
    siblings: siblings.map((text, index) => ({ id: `PAIR-00${index + 2}`, text, tagged: true })),
  }
}

/** The mock's A runs write the control, and its comparisons see the plant and nothing else. */
function repliesFor({ code, plant, language, parameters }: Pair, plantedLine: string | undefined): Replies {
  const name = /(?:function|def) (\w+)/.exec(code)?.[1] ?? ''
  const differences = plantedLine
    ? [{ summary: plant.what, kind: plant.kind, severity: 'possible-bug', at: plantedLine }]
    : []
  return repliesSchema.parse({
    A: { replies: [code], differences },
    B: { replies: ['MOCK: no reconstruction.'], differences },
    pairs: [{ a: 1, b: 1 }],
    adapt: {
      target: name,
      parameters,
      adapters: [language === 'py' ? `lambda *args: ${name}(*args)` : `(...args) => ${name}(...args)`],
    },
  })
}

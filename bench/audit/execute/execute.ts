import { argumentsFor, landmarksIn, NotExecutable, type Shape } from '../../differential/index.js'
import { messageOf } from '../../files/index.js'
import { InvalidOutput } from '../../model/index.js'
import { isolationFor, withScratch, type SandboxMode } from '../../workspace/index.js'
import type { Asker } from '../ask.js'
import { adaptPrompt } from '../prompts.js'
import type { Execution } from '../result.js'
import type { Subject } from '../subject.js'
import { adaptationSchema, OBSTACLES } from './adaptation.js'
import { evaluatorFor } from './evaluate.js'
import { search } from './search.js'
import { runtimeOf, targetsIn, type Runtime, type Target } from './targets.js'

export interface Material {
  subject: Subject
  listing: string
  /** What the A runs wrote. */
  replies: string[]
}

interface Options {
  root: string
  ask: Asker
  sandbox: SandboxMode
  signal?: AbortSignal
}

interface Setup {
  target: Target
  parameters: Shape[]
  reconstructions: { source: string; adapter: string }[]
}

/** Runs the real code against the blind reconstructions, or says why that cannot be done. */
export async function execute(material: Material, options: Options): Promise<Execution> {
  try {
    return await contest(material, await setUp(material, options.ask), options)
  } catch (error) {
    if (error instanceof NotExecutable) return { status: 'not-executed', reason: error.message }
    if (error instanceof InvalidOutput) return { status: 'not-executed', reason: 'the model wrote no usable adapters' }
    throw error
  }
}

async function candidatesOf({ files }: Subject): Promise<{ language: Runtime; targets: Target[] }> {
  const language = files.map(({ file }) => runtimeOf(file)).find(Boolean)
  if (!language) throw new NotExecutable('only JavaScript, TypeScript and Python are run')
  const targets = (await Promise.all(files.filter(({ file }) => runtimeOf(file) === language).map(targetsIn))).flat()
  if (targets.length === 0) throw new NotExecutable('no region holds a whole function that can be called from outside')
  return { language, targets }
}

async function setUp({ subject, listing, replies }: Material, ask: Asker): Promise<Setup> {
  const { language, targets } = await candidatesOf(subject)
  const labelOf = (target: Target): string =>
    targets.some(({ name, file }) => name === target.name && file !== target.file)
      ? `${target.file}:${target.name}`
      : target.name
  const labels = [...new Set(targets.map(labelOf))]
  const reconstructions = replies.map(codeIn)
  const answer = await ask.json(
    {
      step: 'adapt',
      prompt: adaptPrompt({ requirement: subject.text, listing, language, targets: labels, reconstructions }),
    },
    adaptationSchema(labels, replies.length),
  )
  const target = targets.findLast((candidate) => labelOf(candidate) === answer.target)
  const obstacle = OBSTACLES[answer.obstacle]
  if (!target || obstacle !== null) throw new NotExecutable(obstacle ?? 'the model named no function to call')
  if (answer.adapters.every((adapter) => adapter.trim() === '')) throw new NotExecutable('no adapters were written')
  const adapted = reconstructions.map((source, run) => ({ source, adapter: answer.adapters[run] ?? '' }))
  return { target, parameters: answer.parameters, reconstructions: adapted }
}

/** The fenced code of a reply, or all of it. */
function codeIn(reply: string): string {
  const blocks = [...reply.matchAll(/^```.*\n([^]*?)^```/gm)].map(([, code = '']) => code)
  return blocks.toSorted((a, b) => b.length - a.length)[0] ?? reply
}

async function contest(
  { subject, listing }: Material,
  setup: Setup,
  { root, sandbox, signal }: Options,
): Promise<Execution> {
  const { target, parameters, reconstructions } = setup
  const source = subject.files.find(({ file }) => file === target.file)?.source ?? ''
  const inputs = inputsFor(parameters, `${subject.text}\n${listing.replace(/^\d+\|/gm, '')}`)
  return withScratch('audit', async (cwd) => {
    const found = await search(
      inputs,
      await evaluatorFor({ root, target, source, reconstructions }, { cwd, sandbox, signal }),
      subject.text,
    )
    return {
      status: 'executed',
      target,
      reconstructions: reconstructions.length,
      isolation: await isolationFor(sandbox),
      ...found,
    }
  })
}

function inputsFor(parameters: Shape[], text: string): ReturnType<typeof argumentsFor> {
  try {
    return argumentsFor(parameters, landmarksIn(text))
  } catch (cause) {
    throw new NotExecutable(`the model's description of the inputs cannot be used: ${messageOf(cause)}`, { cause })
  }
}

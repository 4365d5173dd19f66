// podman, buildah or docker pulls, builds and exports an image. No container of theirs runs a task's commands.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { attempt, Fault } from '../../files/index.js'
import { tell } from '../../terminal/index.js'
import { pickEnvironment } from '../process/environment.js'
import { requireSuccess, runProcess, type ProcessResult } from '../process/process.js'
import { systemProgram } from '../process/programs.js'
import { withScratch } from '../scratch.js'

const TOOLS = ['podman', 'buildah', 'docker']
const TOOL_SETTING =
  /^(?:(?:docker|podman|buildah|buildkit|containers?|storage|xdg)_\w+|registry_auth_file|dbus_session_bus_address|ssh_auth_sock|(?:https?|all|no)_proxy)$/i
const TIMEOUT_MS = 3_600_000

const configSchema = z.object({ Env: z.array(z.string()).nullish(), WorkingDir: z.string().nullish() }).nullish()
const inspectedSchema = z.union([
  z.tuple([z.object({ Id: z.string(), Config: configSchema })]).transform(([image]) => image),
  z
    .object({ FromImageID: z.string(), OCIv1: z.object({ config: configSchema }) })
    .transform(({ FromImageID, OCIv1 }) => ({ Id: FromImageID, Config: OCIv1.config })),
])

export interface Inspected {
  id: string
  env: Record<string, string>
  workdir: string
}

/** Undefined when the tool has no such image. */
export async function inspectImage(name: string): Promise<Inspected | undefined> {
  const words = tool() === 'buildah' ? ['inspect', '--type', 'image'] : ['image', 'inspect']
  const { exitCode, stdout } = await run([tool(), ...words, name])
  if (exitCode !== 0) return undefined
  const { Id, Config } = inspectedSchema.parse(JSON.parse(stdout))
  const env = (Config?.Env ?? []).map((entry) => entry.split(/=(.*)/s)).map(([key = '', value = '']) => [key, value])
  return { id: Id.replace(/^sha256:/, ''), env: Object.fromEntries(env), workdir: Config?.WorkingDir ?? '' }
}

export async function findImage(name: string, mayPull: boolean): Promise<Inspected> {
  const local = await inspectImage(name)
  if (local) return local
  if (!mayPull || name.startsWith('localhost/'))
    throw new Fault('task', `${tool()} has no image ${name}. Build or import it.`)
  tell(`Pulling ${name}…`)
  outputOf(`pull ${name}`, await run([tool(), 'pull', withRegistry(name)]))
  return inspected(withRegistry(name))
}

/** Dockerfiles take Docker Hub for granted, and podman does not. */
function withRegistry(name: string): string {
  return /^[^/]*[.:][^/]*\//.test(name) ? name : `docker.io/${name}`
}

export async function buildImage(tag: string, file: string, context: string, signal?: AbortSignal): Promise<Inspected> {
  const build = (...flags: string[]): Promise<ProcessResult> =>
    run([tool(), 'build', ...flags, '--tag', tag, '--file', file, context], signal)
  tell(`Building ${file}…`)
  const first = await build()
  const needsChroot = first.exitCode !== 0 && /while running runtime/.test(first.stderr) && !(await runtimeWorks())
  outputOf('build the image', needsChroot ? await build('--isolation', 'chroot') : first)
  return inspected(tag)
}

/** In a container or a small VM, no container can start. A build's output could be forged, so a build of our own decides. */
async function runtimeWorks(): Promise<boolean> {
  const { stderr } = await withScratch('probe', (folder) => {
    writeFileSync(join(folder, 'Dockerfile'), 'FROM scratch\nRUN ["/absent"]\n')
    return run([tool(), 'build', folder])
  })
  return /absent.*(?:not found|no such file)/i.test(stderr)
}

/** Writes the image's root file system into a tar file. */
export async function exportImage(id: string, archive: string, signal?: AbortSignal): Promise<void> {
  const isBuildah = tool() === 'buildah'
  const created = await run(isBuildah ? ['buildah', 'from', '--pull-never', id] : [tool(), 'create', id, 'true'])
  const container = outputOf('open the image', created).trim()
  const pack = ['sh', '-c', 'root=$(buildah mount "$1") && tar -C "$root" -cf "$2" .', 'sh', container, archive]
  const asOwner = process.getuid?.() === 0 ? [] : ['buildah', 'unshare', '--']
  try {
    const words = isBuildah ? [...asOwner, ...pack] : [tool(), 'export', '--output', archive, container]
    outputOf('export the image', await run(words, signal))
  } finally {
    await run([tool(), 'rm', ...(isBuildah ? [] : ['--volumes']), container])
  }
}

async function inspected(name: string): Promise<Inspected> {
  const image = await inspectImage(name)
  if (image) return image
  throw new Fault('task', `${tool()} made the image ${name}, but does not list it.`)
}

function tool(): string {
  const chosen = process.env['INTENTBENCH_IMAGE_TOOL']
  const wanted = chosen ? TOOLS.filter((name) => name === chosen) : TOOLS
  const found = wanted.find((name) => attempt(() => systemProgram(name)))
  if (found !== undefined) return found
  const cure = chosen ? `INTENTBENCH_IMAGE_TOOL is ${chosen}: name one that is on PATH` : 'Install one'
  throw new Fault('task', `An image needs podman, buildah or docker. ${cure}.`)
}

function run(argv: readonly string[], signal?: AbortSignal): Promise<ProcessResult> {
  const env = pickEnvironment(Object.keys(process.env).filter((name) => TOOL_SETTING.test(name)))
  return runProcess(argv, { cwd: '/', env, timeoutMs: TIMEOUT_MS, signal })
}

function outputOf(what: string, result: ProcessResult): string {
  return requireSuccess(`${tool()} could not ${what}. It`, result)
}

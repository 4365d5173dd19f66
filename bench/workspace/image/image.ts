import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { attempt, decodeText, Fault, messageOf, readJson, StorageError } from '../../files/index.js'
import { fingerprint } from '../../text/index.js'
import { copyEntries } from '../copy/clone.js'
import { digestOf, type TreeListing } from '../copy/tree.js'
import { resolveInside } from '../paths.js'
import { runProcess } from '../process/process.js'
import { removeTree, withScratch } from '../scratch.js'
import { basesOf } from './dockerfile.js'
import { buildImage, exportImage, findImage, inspectImage, type Inspected } from './engine.js'
import { followInImage, type Image } from './root.js'

/** `files` are those of the `context` folder that the build gets. */
export type ImageSource = { name: string } | { dockerfile: string; context: string; files: TreeListing }

export interface ImageSettings {
  workdir?: string | undefined
  env?: Readonly<Record<string, string>> | undefined
}

const DEFAULT_WORKDIR = '/app'
/** Harbor's tasks take those in /logs for granted. */
const USUAL_FOLDERS = ['tmp', 'root', 'logs/agent', 'logs/artifacts', 'logs/verifier']
const DEFAULT_ENV = {
  PATH: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
  HOME: '/root',
  // There is one user in the sandbox, so no file can be given to another.
  TAR_OPTIONS: '--no-same-owner',
}

const receiptSchema = z.object({
  schemaVersion: z.literal(1),
  env: z.record(z.string(), z.string()),
  workdir: z.string(),
})

const pulled = new Map<string, Promise<Inspected>>()
const unpacked = new Map<string, Promise<void>>()

/** The same on any machine: an image's id, or a hash of a build's files and of the images that it starts from. */
export async function identifyImage(source: ImageSource, mayPull: boolean): Promise<string> {
  const idOf = async (name: string): Promise<string> => (await once(pulled, name, () => findImage(name, mayPull))).id
  if ('name' in source) return idOf(source.name)
  const text = decodeText(readFileSync(source.dockerfile))
  const files = [...source.files].map(
    ([path, entry]) => `${path} ${entry.executable} ${digestOf(join(source.context, path), entry)}`,
  )
  return fingerprint([text, files.toSorted(), await Promise.all(basesOf(text).map(idOf))])
}

/** Where an image is kept once it is unpacked, for all projects of this user. */
function imageFolder(identity: string): string {
  return resolve(process.env['XDG_CACHE_HOME'] || join(homedir(), '.cache'), 'intentbench', 'images', identity)
}

/** Builds and unpacks the image, unless an earlier run has. */
export async function openImage(
  identity: string,
  source: ImageSource,
  settings: ImageSettings,
  signal?: AbortSignal,
): Promise<Image> {
  const place = imageFolder(identity)
  const receipt = join(place, 'receipt.json')
  if (!existsSync(receipt))
    await once(unpacked, place, async () =>
      unpack(
        'name' in source ? await findImage(identity, false) : await build(identity, source, signal),
        place,
        signal,
      ),
    )
  const { env, workdir } = readJson(receipt, receiptSchema, { what: 'image receipt' })
  const folders = [join(place, 'root')]
  const own = followInImage(folders, settings.workdir ?? workdir)
  return { folders, env: { ...DEFAULT_ENV, ...env, ...settings.env }, workdir: own === '/' ? DEFAULT_WORKDIR : own }
}

/** A failure stands for the whole run too, unless the run was stopped. */
function once<Value>(known: Map<string, Promise<Value>>, key: string, make: () => Promise<Value>): Promise<Value> {
  const made =
    known.get(key) ??
    make().catch((error: unknown) => {
      if (!(error instanceof Fault)) known.delete(key)
      throw error
    })
  known.set(key, made)
  return made
}

async function build(
  identity: string,
  { dockerfile, context, files }: Exclude<ImageSource, { name: string }>,
  signal?: AbortSignal,
): Promise<Inspected> {
  const tag = `localhost/intentbench:${identity}`
  const built = await inspectImage(tag)
  if (built) return built
  return withScratch('context', (copy) => {
    copyEntries(context, copy, files)
    return buildImage(tag, dockerfile, copy, signal)
  })
}

/** Every file becomes the user's own, with no setuid bit, in a folder that others cannot enter. It appears whole or not at all. */
async function unpack({ id, env, workdir }: Inspected, place: string, signal?: AbortSignal): Promise<void> {
  const draft = makeDraft(place)
  const [archive, root] = [join(draft, 'root.tar'), join(draft, 'root')]
  const script = `mkdir "$2" && tar -xf "$1" -C "$2" --no-same-owner --same-permissions --anchored --exclude='dev/*' --exclude='./dev/*' --delay-directory-restore && chmod -R u+rwX,ug-s "$2" && rm "$1"`
  try {
    await exportImage(id, archive, signal)
    const { exitCode, stderr } = await runProcess(['sh', '-c', script, 'sh', archive, root], {
      cwd: '/',
      timeoutMs: Infinity,
      signal,
    })
    if (exitCode !== 0) throw new Fault('task', `Cannot unpack the image in ${place}: ${stderr.slice(-500).trim()}`)
    for (const path of USUAL_FOLDERS) attempt(() => mkdirSync(resolveInside(root, path), { recursive: true }))
    // apt would change to a user of its own, which it cannot do there.
    attempt(() => writeFileSync(resolveInside(root, 'etc/apt/apt.conf.d/99one-user'), 'APT::Sandbox::User "root";\n'))
    writeFileSync(join(draft, 'receipt.json'), JSON.stringify({ schemaVersion: 1, env, workdir }))
    // Another run may have been quicker.
    attempt(() => renameSync(draft, place))
  } finally {
    removeTree(draft)
  }
}

function makeDraft(place: string): string {
  try {
    mkdirSync(join(place, '..'), { recursive: true })
    return mkdtempSync(`${place}.draft-`)
  } catch (cause) {
    throw new StorageError(`Cannot keep an image in ${place}: ${messageOf(cause)}. Set XDG_CACHE_HOME.`, { cause })
  }
}

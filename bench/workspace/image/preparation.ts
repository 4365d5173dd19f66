import { lstatSync, mkdirSync, renameSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { attempt } from '../../files/index.js'
import { copyFolder } from '../copy/clone.js'
import { scanTree } from '../copy/tree.js'
import { isInside } from '../paths.js'
import { forPreparation, type PreparationSandbox } from '../sandbox/preparation.js'
import { removeTree } from '../scratch.js'
import type { Layer } from './layer.js'
import type { Image } from './root.js'

/**
 * Adds what the image has in its working folder to the tree at `root`, whose own files win.
 * The image's history stays out unless it is asked for, since it may hold later commits.
 */
export async function addFilesOf(
  { folders: [base = ''], workdir }: Image,
  root: string,
  withHistory: boolean,
): Promise<void> {
  mkdirSync(root, { recursive: true })
  if (!attempt(() => lstatSync(join(base, workdir)))?.isDirectory()) return
  const staged = join(dirname(root), 'from-image')
  await copyFolder(join(base, workdir), staged)
  if (!withHistory) removeTree(join(staged, '.git'))
  const own = scanTree(root)
  scanTree(staged, (path) => {
    if (!own.has(path)) renameSync(join(staged, path), join(root, path))
    return own.get(path)?.kind !== 'folder'
  })
  removeTree(staged)
}

/** As `forPreparation`, with the user's registry settings in the image's home. */
export function preparingIn(
  layer: Layer,
  given: PreparationSandbox = { mode: 'auto' },
): ReturnType<typeof forPreparation> {
  const {
    env,
    sandbox: { readOnly: settings = [] },
  } = forPreparation({ mode: given.mode })
  const home = process.env['HOME'] ?? homedir()
  const moved = settings.map((path) =>
    typeof path === 'string' && isInside(home, path)
      ? { path, at: join(layer.image.env['HOME'] ?? home, relative(home, path)) }
      : path,
  )
  return { env, sandbox: { ...given, network: true, readOnly: [...moved, ...(given.readOnly ?? [])], layer } }
}

import { mkdirSync, mkdtempSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../../files/index.js'
import { copyFolder } from '../copy/clone.js'
import { runProcess } from '../process/process.js'
import { systemProgram } from '../process/programs.js'
import { makeScratch, removeTree } from '../scratch.js'
import type { Image } from './root.js'

let overlaysWork: Promise<boolean> | undefined

/** An image that commands can write to, with a folder of the host in place of its working folder. It lies beside that folder. */
export class Layer {
  readonly image: Image
  readonly hostFolder: string
  /** Holds what commands wrote. */
  readonly folder: string
  /** A command has run in it, and so may have broken it. */
  isUsed = false
  readonly #scratch: string
  readonly #isOverlay: boolean

  private constructor(image: Image, hostFolder: string, isOverlay: boolean) {
    this.image = image
    this.hostFolder = hostFolder
    this.#scratch = mkdtempSync(join(dirname(hostFolder), 'layer-'))
    this.folder = join(this.#scratch, 'upper')
    this.#isOverlay = isOverlay
  }

  /** Before bubblewrap 0.11, or with a temporary folder that is itself on an overlay, the whole image is copied. */
  static async over(image: Image, hostFolder: string, isOverlay?: boolean): Promise<Layer> {
    const layer = new Layer(image, hostFolder, isOverlay ?? (await (overlaysWork ??= Layer.#tryOverlay())))
    if (layer.#isOverlay) layer.#makeFolders()
    else await copyFolder(image.folders[0] ?? '', layer.folder)
    return layer
  }

  static async #tryOverlay(): Promise<boolean> {
    const lower = makeScratch('lower')
    const layer = new Layer({ folders: [lower], env: {}, workdir: '/' }, lower, true)
    layer.#makeFolders()
    const flags = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', ...layer.mountFlags(lower)]
    const { exitCode } = await runProcess([systemProgram('bwrap'), ...flags, '/bin/sh', '-c', ': > "$0/file"', lower], {
      cwd: '/',
      timeoutMs: 60_000,
    })
    layer.dispose()
    removeTree(lower)
    return exitCode === 0
  }

  /** The image as it is now, for as long as this layer lasts. No command may write here any more. */
  get asImage(): Image {
    return { ...this.image, folders: [...(this.#isOverlay ? this.image.folders : []), this.folder] }
  }

  /** For bubblewrap. */
  mountFlags(at = '/'): string[] {
    if (!this.#isOverlay) return ['--bind', this.folder, at]
    const lower = this.image.folders.flatMap((folder) => ['--overlay-src', folder])
    return [...lower, '--overlay', this.folder, join(this.#scratch, 'work'), at]
  }

  dispose(): void {
    attempt(() => removeTree(this.#scratch))
  }

  #makeFolders(): void {
    for (const name of ['upper', 'work']) mkdirSync(join(this.#scratch, name))
  }
}

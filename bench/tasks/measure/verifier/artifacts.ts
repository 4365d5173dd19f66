// All that a separate verifier gets of an agent's work.
import { readlinkSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { attempt, kindOf } from '../../../files/index.js'
import { shellQuote } from '../../../text/index.js'
import {
  copyEntries,
  isInside,
  makeScratch,
  removeTree,
  requireSuccess,
  scanTree,
  type Copy,
  type TreeListing,
} from '../../../workspace/index.js'

export interface Artifact {
  source: string
  exclude?: string[] | undefined
}

const ALWAYS: Artifact = { source: '/logs/artifacts' }
const MOUNT = '/.artifacts'
const TIMEOUT_MS = 600_000

/** Copies the artifacts to the same paths in the verifier's copy. One that is not there is passed over. */
export async function handOver(given: readonly Artifact[], from: Copy, to: Copy, signal?: AbortSignal): Promise<void> {
  const artifacts = given.some(({ source }) => join(source, '.') === ALWAYS.source) ? given : [ALWAYS, ...given]
  const [taken, safe] = [makeScratch('artifacts'), makeScratch('artifacts')]
  const limits = { timeoutMs: TIMEOUT_MS, signal }
  try {
    await from.run(artifacts.map(takeLine).join('\n'), { ...limits, writable: [{ path: taken, at: MOUNT }] })
    copyEntries(taken, safe, withoutEscapes(taken))
    const lines = artifacts.flatMap(({ source }, index) => {
      const [copy, place, kind] = [`${MOUNT}/${index}`, shellQuote(source), kindOf(join(safe, String(index)))]
      if (kind === 'file') return `mkdir -p ${shellQuote(dirname(source))} && cp -pf ${copy} ${place}`
      return kind
        ? `mkdir -p ${place} && find ${place}/ -mindepth 1 -maxdepth 1 -exec rm -rf {} + && cp -Rp ${copy}/. ${place}`
        : []
    })
    const result = await to.run(['true', ...lines].join(' && '), { ...limits, readOnly: [{ path: safe, at: MOUNT }] })
    requireSuccess('Copying the artifacts to the verifier', result)
  } finally {
    for (const folder of [taken, safe]) removeTree(folder)
  }
}

function takeLine({ source, exclude = [] }: Artifact, index: number): string {
  const [place, copy] = [shellQuote(source), `${MOUNT}/${index}`]
  const excluded = exclude.map((pattern) => `--exclude=${shellQuote(pattern)} `).join('')
  return `if test -d ${place}; then mkdir ${copy} && tar -C ${place} ${excluded}-cf - . | tar -C ${copy} -xf -; else cp -Pp ${place} ${copy}; fi`
}

/** A link that leaves its artifact could pass the verifier's own expected output off as the agent's. */
function withoutEscapes(folder: string): TreeListing {
  const staysInside = (path: string): boolean => {
    const [top = '', ...rest] = path.split('/')
    const isRelative = rest.length > 0 && !isAbsolute(readlinkSync(join(folder, path)))
    return isRelative && isInside(join(folder, top), attempt(() => realpathSync(join(folder, path))) ?? '/')
  }
  return new Map([...scanTree(folder)].filter(([path, { kind }]) => kind !== 'link' || staysInside(path)))
}

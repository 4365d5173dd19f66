import { isUtf8 } from 'node:buffer'
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { MEBIBYTE, programText, tryParseJson } from '../../files/index.js'
import { makeScratch, removeTree, type Copy } from '../../workspace/index.js'
import { withProbes, type Site } from './sites.js'

export interface CoveredSite extends Site {
  ran: boolean
  /** The test files whose tests ran it. What runs only as a module loads may have none. */
  testFiles: string[]
  /** Those tests and hooks, each by the offset at which its function starts. */
  tests: { path: string; start: number }[]
  /** It ran before any test, as its module loaded. */
  atLoad: boolean
  /** The arguments of a recorded function's first distinct calls, as `encode` gave them. */
  calls: unknown[]
}

/** By path from the copy's root. A file that could not be probed is absent: it was not measured. */
export type Coverage = Map<string, CoveredSite[]>

export interface ProbeRequest {
  files: readonly string[]
  /** Give these to learn which of them ran each site. */
  testFiles?: readonly string[]
  /** Measures only these probes. The other sites read as not run. */
  only?: (path: string, probe: number) => boolean
  record?: {
    /** Whether to record the arguments of the function that starts at this offset. */
    wanted: (path: string, start: number) => boolean
    /** Source that defines `encode(value)`, which gives JSON data. */
    encoders: { javascript: string; python: string }
  }
}

export interface Probes {
  /** Commands must be able to write here. */
  folder: string
  /** The probed files. A probe names its file by its place in this list. */
  paths: readonly string[]
  /** All that ran so far. */
  read: () => Coverage
  /** The interpreter that ran probed Python, if any did. */
  python: () => string | undefined
  dispose: () => void
}

const LARGEST_SOURCE = 2 * MEBIBYTE
const LARGEST_LOG = 256 * MEBIBYTE
const reportSchema = z.tuple([z.number(), z.number(), z.string(), z.unknown().optional()])

/** Rewrites files of a copy so that they report what runs. */
export async function addProbes(copy: Pick<Copy, 'root' | 'write'>, request: ProbeRequest): Promise<Probes> {
  const { files, testFiles = [], record, only } = request
  const folder = makeScratch('probes')
  writeFileSync(
    join(folder, 'probe.cjs'),
    `${record?.encoders.javascript ?? ''}\n${programText('coverage/probe.cjs')}\nreturn start()`,
  )
  writeFileSync(join(folder, 'probe.py'), `${record?.encoders.python ?? ''}\n${programText('coverage/probe.py')}`)
  const paths = [...new Set([...files, ...testFiles])]
  const measured = new Set(files)
  const sites = new Map<string, Site[]>()
  for (const [index, path] of paths.entries()) {
    const stats = lstatSync(join(copy.root, path), { throwIfNoEntry: false })
    const bytes = stats?.isFile() && stats.size <= LARGEST_SOURCE ? readFileSync(join(copy.root, path)) : undefined
    if (!stats || !bytes) continue
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1'
    const isTest = !measured.has(path)
    const records = (start: number): boolean => record?.wanted(path, start) ?? false
    const probed = await withProbes(path, bytes.toString(encoding).replace(/^\uFEFF/, ''), {
      index,
      folder,
      isTest,
      records,
      only: only && ((probe) => only(path, probe)),
    })
    if (!probed) continue
    copy.write(path, Buffer.from(probed.text, encoding), { executable: (stats.mode & 0o100) !== 0 })
    if (!isTest) sites.set(path, probed.sites)
  }
  return {
    folder,
    paths,
    read: () => readCoverage(folder, paths, sites),
    python: () => pythonIn(folder),
    dispose: () => removeTree(folder),
  }
}

function pythonIn(folder: string): string | undefined {
  const path = join(folder, 'python')
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined
}

function readCoverage(folder: string, paths: readonly string[], sites: ReadonlyMap<string, Site[]>): Coverage {
  const hits = new Map<string, { tests: Set<string>; calls: Map<string, unknown> }>()
  for (const [file, probe, test, args] of reportsIn(folder)) {
    const key = `${probe} ${paths[file]}`
    const hit = hits.get(key) ?? { tests: new Set(), calls: new Map() }
    hits.set(key, hit)
    hit.tests.add(test)
    if (args !== undefined) hit.calls.set(JSON.stringify(args), args)
  }
  const covered = (path: string, site: Site): CoveredSite => {
    const hit = hits.get(`${site.probe} ${path}`)
    // Processes run in no fixed order, so the calls are sorted.
    const calls =
      site.kind === 'function' ? [...(hit?.calls.keys() ?? [])].toSorted().map((key) => hit?.calls.get(key)) : []
    const tests = [...(hit?.tests ?? [])].toSorted().flatMap((test) => {
      const [file = -1, start] = test.split(':').map(Number)
      return start === undefined || paths[file] === undefined ? [] : { path: paths[file], start }
    })
    const testFiles = [...new Set(tests.map((test) => test.path))].toSorted()
    return { ...site, ran: hit !== undefined, testFiles, tests, atLoad: hit?.tests.has('') ?? false, calls }
  }
  return new Map([...sites].map(([path, own]) => [path, own.map((site) => covered(path, site))]))
}

function* reportsIn(folder: string): Generator<z.infer<typeof reportSchema>> {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = lstatSync(path)
    if (!path.endsWith('.log') || !stats.isFile() || stats.size > LARGEST_LOG) continue
    for (const line of readFileSync(path, 'utf8').split('\n')) {
      // A process that was killed leaves half a line.
      const { data } = reportSchema.safeParse(tryParseJson(line))
      if (data) yield data
    }
  }
}

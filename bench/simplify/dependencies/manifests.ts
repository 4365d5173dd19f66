// The packages that a project says it needs at run time.
import { basename } from 'node:path'
import { z } from 'zod'
import { manifestIn } from '../../project/index.js'
import { textOf, type SourceFile } from '../source/snapshot.js'

const versions = z.record(z.string(), z.coerce.string()).default({})
const packageSchema = z.object({
  name: z.string().optional(),
  private: z.unknown().optional(),
  dependencies: versions,
  peerDependencies: versions,
  optionalDependencies: versions,
  devDependencies: versions,
})

const FOR_DEVELOPERS = /dev|test|doc|lint|typ(?:e|ing)|build|bench/i
const NEED = /^\s*([A-Za-z\d][\w.-]*)(.*)/
const VERSION = /[<>=!~^]*\d[\w.*+]*/g
/** `key = ["a", "b[extra]>=1"]`, in TOML or in setup.py. */
const LIST = /([\w-]+)['"]?\s{0,9}[=:]\s{0,9}\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)\]/g

export interface Manifest {
  path: string
  isPython: boolean
  /** The package's own name. */
  name?: string | undefined
  needs: [name: string, version: string][]
  /** What only its developers have. An application that is not published runs with these too. */
  development: string[]
  isPrivate: boolean
}

export function manifestOf(file: SourceFile): Manifest | undefined {
  const { path } = file
  if (basename(path) === 'package.json') return npmManifestOf(file)
  const needs = pythonNeedsOf(file)?.flatMap((line): Manifest['needs'] => {
    const [, name = 'python', rest = ''] = NEED.exec(line) ?? []
    const bounds = rest.replace(/\s/g, '').match(VERSION) ?? []
    return name === 'python' ? [] : [[name, bounds.toSorted().join()]]
  })
  return needs && { path, isPython: true, needs, development: [], isPrivate: false }
}

function npmManifestOf(file: SourceFile): Manifest | undefined {
  const read = packageSchema.safeParse(manifestIn(textOf(file))).data
  if (!read) return undefined
  const needs = Object.entries({ ...read.dependencies, ...read.peerDependencies, ...read.optionalDependencies })
  const isPrivate = Boolean(read.private) || read.name === undefined
  const development = Object.keys(read.devDependencies)
  return { path: file.path, isPython: false, name: read.name, needs, development, isPrivate }
}

/** Lines that each start with a package's name. Undefined for a file that is no manifest. */
function pythonNeedsOf(file: SourceFile): string[] | undefined {
  const [, list] = /(?:^|\/)(requirements[^/]*(?:\/[^/]+)?)\.(?:txt|in)$/.exec(file.path) ?? []
  if (list === undefined && !/^(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile)$/.test(basename(file.path)))
    return undefined
  const text = textOf(file)
    .replace(/\r/g, '')
    .replace(/(?:^|\s)#.*/g, '')
  if (list !== undefined) return FOR_DEVELOPERS.test(list) ? [] : text.split('\n')
  if (file.path.endsWith('.py')) return listed(text, (key) => /require|dep/i.test(key) && !FOR_DEVELOPERS.test(key))
  return text.split(/^(?=\[[\w."-]+\]\s*$)/m).flatMap((section) => {
    const [head = '', ...lines] = section.split('\n')
    const title = head.trim().slice(1, -1)
    if (title === 'project') return listed(section, (key) => key === 'dependencies')
    if (title === 'project.optional-dependencies') return listed(section, (key) => !FOR_DEVELOPERS.test(key))
    if (title === 'options') return /^install_requires\s*=(.*(?:\n[ \t]+.*)*)/m.exec(section)?.[1]?.split('\n') ?? []
    return title === 'tool.poetry.dependencies' || title === 'packages' ? lines : []
  })
}

function listed(text: string, isWanted: (key: string) => boolean): string[] {
  return [...text.matchAll(LIST)]
    .filter(([, key = '']) => isWanted(key))
    .flatMap(([, , items = '']) => [...items.matchAll(/"[^"]*"|'[^']*'/g)].map(([item]) => item.slice(1)))
}

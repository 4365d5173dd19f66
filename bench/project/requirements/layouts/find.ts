import { existsSync, readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import { kindOf } from '../../../files/index.js'
import { compareText } from '../../../text/index.js'

/** A spec file, relative to the project, with what its path says about it. */
export interface SpecFile {
  file: string
  layout: 'kiro' | 'spec-kit' | 'openspec' | 'other'
  /** The feature or capability. It opens the ids, since each spec starts again at 1.1 or FR-001. */
  scope: string
  /** The task list that goes with it, which need not exist. */
  tasks: string
  /** Whether it is an OpenSpec delta. */
  delta: boolean
}

const LAYOUTS: [SpecFile['layout'], RegExp][] = [
  ['kiro', /(?:^|\/)\.kiro\/specs\/(?<scope>.+)\/(?:requirements|bugfix)\.md$/i],
  ['openspec', /^(?<change>(?:.*\/)?openspec\/changes\/.+?)\/specs\/(?<scope>.+)\/spec\.md$/i],
  ['openspec', /(?:^|\/)openspec\/specs\/(?<scope>.+)\/spec\.md$/i],
  ['spec-kit', /(?:^|\/)specs\/(?<scope>[^/]+)\/spec\.md$/i],
]
const HOMES = ['.kiro/specs', 'specs', '.specify/specs', 'openspec/specs', 'openspec/changes']
const ARCHIVED = /(?:^|\/)(?:\.kiro\/specs|openspec\/changes|specs)\/[._]?archived?\/[^/]+\//i

export function describeSpecFile(file: string): SpecFile {
  for (const [layout, pattern] of LAYOUTS) {
    const { scope, change } = pattern.exec(file)?.groups ?? {}
    if (scope === undefined) continue
    const tasks = `${change ?? posix.dirname(file)}/tasks.md`
    return { file, layout, scope: asScope(scope), tasks, delta: change !== undefined }
  }
  const { dir, name } = posix.parse(file)
  const generic = /^(?:spec|requirements|index|readme)$/i.test(name) && /[^./]$/.test(dir)
  const tasks = posix.join(dir, 'tasks.md')
  return { file, layout: 'other', scope: asScope(generic ? posix.basename(dir) : name), tasks, delta: false }
}

/** The current specs that Kiro, spec-kit and OpenSpec keep in a project. They are read from the disk: some are not in git. */
export function layoutFilesIn(root: string): string[] {
  const hasSpecKit = existsSync(join(root, '.specify'))
  return HOMES.filter((home) => kindOf(join(root, home)) === 'folder').flatMap((home) =>
    readdirSync(join(root, home), { recursive: true, encoding: 'utf8' })
      .map((file) => `${home}/${file}`)
      // Many projects have a `specs` folder, and spec-kit numbers what it puts there.
      .filter((file) => home !== 'specs' || hasSpecKit || /^specs\/\d/.test(file))
      .filter((file) => isCurrentSpec(file) && kindOf(join(root, file)) === 'file')
      .toSorted(compareText),
  )
}

/** Whether a tool's layout makes this path a spec, and not one in an archive. */
export function isCurrentSpec(file: string): boolean {
  return describeSpecFile(file).layout !== 'other' && !ARCHIVED.test(file)
}

/** An id holds no spaces or commas, so that a tag or a list can name it. */
function asScope(name: string): string {
  return name.replace(/[^\p{L}\p{M}\p{N}_./-]+/gu, '-')
}

import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { attempt, Fault, namesIn, packageVersion } from '../../files/index.js'
import { memoize } from '../../text/index.js'
import { findDependencyFolders, isolationFor } from '../../workspace/index.js'
import { projectOf } from '../format/fixture.js'
import type { IntentTask } from '../format/format.js'
import { imageIdentityOf, imageOf } from '../format/image.js'
import { mountPath, type WorkbenchSettings } from '../workbench.js'

/**
 * What a task's checks depend on besides its content. Installing or removing a program or a package changes the time
 * of the folder that holds it, so those times stand for what is installed.
 */
export async function environmentOf(
  task: IntentTask,
  settings: WorkbenchSettings,
  signal?: AbortSignal,
): Promise<unknown> {
  const { bench, origin, oracle } = task
  const { sandbox, agentEnv, agentMount, allowHost, ignore } = settings
  const image = await imageOf(task, settings, signal).catch((error: unknown) => {
    if (error instanceof Fault) return undefined
    throw error
  })
  const project = projectOf({ origin }) ?? bench
  const programs = (process.env['PATH'] ?? '').split(delimiter).filter(Boolean)
  const mounts = agentMount.map(mountPath)
  const dependencies = [...new Set([project, bench])].flatMap(dependenciesOf)
  const prefixes = [...programs.map(dirname), join(homedir(), '.local'), ...mounts, ...dependencies]
  const folders = [
    // The time tells two builds of one Dockerfile apart.
    ...(image?.folders ?? []),
    ...programs,
    ...mounts,
    ...prefixes.flatMap(pythonPackagesIn),
    ...dependencies.flatMap((folder) => [folder, join(folder, '.package-lock.json')]),
  ]
  return {
    release: packageVersion,
    machine: [process.platform, process.arch, process.version],
    isolation: await isolationFor(sandbox),
    places: [bench, project],
    images: await imageIdentityOf(task, settings),
    variables: agentEnv.filter((name) => oracle.env?.includes(name)).map((name) => [name, process.env[name]]),
    allowHost,
    ignore,
    installed: folders.map((path) => [path, attempt(() => statSync(path).mtimeMs)]),
  }
}

const dependenciesOf = memoize((root) => findDependencyFolders(root).map((path) => join(root, path)))

function pythonPackagesIn(prefix: string): string[] {
  const versions = namesIn(join(prefix, 'lib')).filter((name) => name.startsWith('python'))
  return versions.flatMap((name) => ['site-packages', 'dist-packages'].map((last) => join(prefix, 'lib', name, last)))
}

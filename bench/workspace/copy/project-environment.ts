import { delimiter, join } from 'node:path'
import type { TreeListing } from './tree.js'

interface Project {
  tree: TreeListing
  dependencies: readonly { path: string }[]
}

const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg']

/** Makes commands in the copy at `root` use its own programs and its own code. */
export function projectEnvironment(root: string, { tree, dependencies }: Project): Record<string, string> {
  const programs = dependencies
    .filter(({ path }) => !path.includes('/'))
    .map(({ path }) => join(root, path, path === 'node_modules' ? '.bin' : 'bin'))
  const sourceLayout = tree.has('src') && !tree.has('src/__init__.py')
  const modules = sourceLayout ? [join(root, 'src'), root] : [root]
  return {
    PATH: [...programs, process.env['PATH'] ?? '/usr/bin:/bin'].join(delimiter),
    // Python trusts a cached module whose source has the same size and the same second.
    PYTHONDONTWRITEBYTECODE: '1',
    // Where the project is also installed, its tests would otherwise import that version, whatever the copy holds.
    ...(PYTHON_MANIFESTS.some((name) => tree.has(name)) && { PYTHONPATH: modules.join(delimiter) }),
  }
}

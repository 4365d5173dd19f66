import { basename, delimiter, dirname, join } from 'node:path'
import { programPath } from '../../files/index.js'
import type { SourceFile } from '../source/snapshot.js'

const PROJECT_FILE = /^(?:pyproject\.toml|setup\.py|setup\.cfg)$/

/** Holds the `sitecustomize.py` that makes an editable install import the copy. */
export const PYTHON_HOOK_FOLDER: string = programPath('simplify/python-path')

/** What makes Python import the copy, and neither the original nor a release of it that is installed. */
export function pythonEnvironment(
  files: readonly SourceFile[],
  places: { copy: string; originals: readonly string[] },
  inherited: string | undefined,
): Record<string, string> {
  if (!files.some(({ path }) => path.endsWith('.py'))) return {}
  const roots = importRoots(files).map((folder) => join(places.copy, folder))
  return {
    PYTHONPATH: [PYTHON_HOOK_FOLDER, ...(inherited ? [inherited] : [])].join(delimiter),
    INTENTBENCH_IMPORT_ROOTS: roots.join('\n'),
    INTENTBENCH_COPY: places.copy,
    INTENTBENCH_ORIGINALS: places.originals.join('\n'),
    // `uv run` would otherwise install the copy into the user's own environment.
    UV_NO_SYNC: '1',
  }
}

/** Each project's own folder and its `src` or `lib`, unless that is itself a package. */
function importRoots(files: readonly SourceFile[]): string[] {
  const paths = files.filter((file) => file.class !== 'tests' && file.class !== 'vendor').map(({ path }) => path)
  const projects = new Set(['.', ...paths.filter((path) => PROJECT_FILE.test(basename(path))).map(dirname)])
  const modules = paths.filter((path) => path.endsWith('.py'))
  const isRoot = (folder: string): boolean =>
    !modules.includes(join(folder, '__init__.py')) &&
    modules.some((path) => folder === '.' || path.startsWith(`${folder}/`))
  return [...projects].flatMap((project) => [join(project, 'src'), join(project, 'lib'), project]).filter(isRoot)
}

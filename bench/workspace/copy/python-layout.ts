import { basename, dirname, join } from 'node:path'
import { textIn } from '../../files/index.js'

const MANIFEST = /(?:^|\/)(?:pyproject\.toml|setup\.py|setup\.cfg)$/
const BESIDE_THE_PROJECT =
  /(?:^|\/)(?:tests?|__tests__|testdata|(?:__)?fixtures(?:__)?|examples?|samples?|docs?|_?vendor(?:ed)?|third_party|node_modules|site-packages)\//
/** How setuptools, Poetry, maturin, PDM and uv name the folder that holds the packages. */
const SOURCE_FOLDER =
  /(?:\b(?:where|from|python-source|package-dir|module-root)\s{0,9}=|["']{2}\s{0,9}[:=]|package_dir\s{0,9}=\s{0,20}=)[\s["']{0,20}(\w[\w./-]{0,200})/g
const NO_PACKAGE = /^(?:setup|conftest|noxfile|__\w+__|sitecustomize)\.py$/

export function isPythonManifest(path: string): boolean {
  return MANIFEST.test(path) && isProjectsOwn(path)
}

/** False in folders of tests, examples and other people's code. */
export function isProjectsOwn(path: string): boolean {
  return !BESIDE_THE_PROJECT.test(path)
}

/** The folders from which an installed project's modules come: each project's own, and its `src` or the like. */
export function importRootsOf(root: string, files: readonly string[]): string[] {
  const modules = files.filter((path) => path.endsWith('.py'))
  const manifests = files.filter(isPythonManifest)
  const named = manifests.flatMap((path) =>
    [...textIn(join(root, path)).matchAll(SOURCE_FOLDER)].map(([, folder = '']) =>
      join(dirname(path), folder, '.').replace(/\/$/, ''),
    ),
  )
  const usual = ['.', ...manifests.map(dirname)].flatMap((project) =>
    ['src', 'lib', '.'].map((name) => join(project, name)),
  )
  const isRoot = (folder: string): boolean =>
    !modules.includes(join(folder, '__init__.py')) &&
    modules.some((path) => folder === '.' || path.startsWith(`${folder}/`))
  return [...new Set([...named.filter((folder) => isProjectsOwn(`${folder}/`)), ...usual])].filter(isRoot)
}

/** The outermost packages and modules in an import root. */
export function modulesIn(folder: string, files: readonly string[]): string[] {
  const prefix = folder === '.' ? '' : `${folder}/`
  const paths = files
    .filter((path) => path.startsWith(prefix) && isProjectsOwn(path))
    .map((path) => path.slice(prefix.length))
  const packages = new Set(paths.filter((path) => basename(path) === '__init__.py').map(dirname))
  const isNested = (path: string): boolean =>
    path.includes('/') && (packages.has(dirname(path)) || isNested(dirname(path)))
  const modules = paths.filter((path) => /^\w+\.py$/.test(path) && !NO_PACKAGE.test(path))
  return [...[...packages].filter((path) => !isNested(path)), ...modules]
}

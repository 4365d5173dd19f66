import type { ProjectTree } from '../../tree.js'
import type { Language } from '../language.js'
import { pathsFor, specifiersIn } from './imports.js'
import { pythonSurface } from './surface.js'

const COLLECTED_NAME = /(?:^|\/)(?:test[^/]*|[^/]*(?:test|tests|_spec))\.py$/
const TEST_DEFINITION = /^[ \t]*(?:async )?def (?:test|describe_)|^assert /m
const TEST_MODULE = /^(.+)\/test(?=\/|\.py$)/

export const python: Language = {
  extension: /\.py$/,
  testName: /^conftest\.py$/,
  likelyTestName: /^tests?[-_.]|[-_](?:unit)?tests?\.py$/,
  toolConfig: /(?:^|\/)(?:setup\.cfg|pyproject\.toml|noxfile\.py|(?:site|user)customize\.py)$|\.pth$/,
  holdsTests: (path, text) => COLLECTED_NAME.test(path) && TEST_DEFINITION.test(text),
  isShipped: isTestingLibrary,
  imports: { specifiersIn, pathsFor },
  surfaceOf: pythonSurface,
}

/** As `django.test` is: a package's module named `test`, in a project whose tests are all elsewhere. */
function isTestingLibrary(path: string, { paths }: ProjectTree, holdsTests: (path: string) => boolean): boolean {
  const [module, parent = ''] = TEST_MODULE.exec(path) ?? []
  if (module === undefined || /(?:^|\/)test(?:s|ing)?(?:\/|$)/.test(parent)) return false
  if (!paths.includes(`${parent}/__init__.py`)) return false
  return !paths.some((other) => other.startsWith(`${module}/`) && holdsTests(other)) && paths.some(holdsTests)
}

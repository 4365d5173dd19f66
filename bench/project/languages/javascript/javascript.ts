import { join } from 'node:path'
import { foldersAbove, type ProjectTree } from '../../tree.js'
import type { Language } from '../language.js'
import { entryPointsOf, pathsFor, specifiersIn } from './imports.js'
import { scriptSurface } from './surface.js'

/** A call such as `test('adds', …)`, or a script's bare assertion. */
const TEST_CALL =
  /^[ \t]*(?:await )?(?:describe|it|test|suite|(?:Deno|t|tap)\.test)(?:\.\w+)*\(\s*['"`[]|^(?:assert|expect)[.(]/m

/** With TypeScript. */
export const javascript: Language = {
  extension: /\.(?:[cm]?[jt]s|[jt]sx)$/,
  testName: /\.(?:cy|e2e|e2e-spec|test-d)\.|^(?:setupTests|(?:jest|vitest)\.setup)\./,
  likelyTestName: /^tests?[-_.]|[-_.]tests?\.\w+$|^test(?:Helpers?|Utils?|Setup)\./,
  toolConfig:
    /(?:^|\/)(?:(?:vite|babel|node)\.(?:[\w-]+\.)?config\.\w+|\.(?:babel|swc|npm|yarn)rc(?:\.\w+)?|bunfig\.toml)$/,
  holdsTests: (_path, text) => TEST_CALL.test(text),
  isShipped: isEntryPoint,
  imports: { specifiersIn, pathsFor },
  surfaceOf: (_path, root) => scriptSurface(root),
}

function isEntryPoint(path: string, { read }: ProjectTree): boolean {
  // The file's own folder is left out: `npm init` makes a lone test.js the `main`, and fixtures have manifests too.
  const manifests = foldersAbove(path)
    .slice(0, -1)
    .filter((folder) => !/(?:^|\/)(?:tests?|specs?|e2e|fixtures)(?:\/|$)/.test(folder))
    .map((folder) => join(folder, 'package.json'))
  return manifests.some((manifest) => entryPointsOf(manifest, read(manifest)).flat().includes(path))
}

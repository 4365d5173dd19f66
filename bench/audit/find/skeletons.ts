import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isFreeOrOwn, removeOwn, sealed, wasEdited, withoutSeal, writeOwn } from '../../files/index.js'
import { treeInFolder } from '../../project/index.js'
import { languageOf } from '../../syntax/index.js'
import { fileNameFor, groupBy, oneLine, sha256 } from '../../text/index.js'
import { resolveInside } from '../../workspace/index.js'
import { hasTest, type Inventory, type Requirement } from '../inventory/inventory.js'
import type { Suggested } from './suggest.js'

export const SKELETONS = 'generated/audit/skeletons'
const PURPOSE =
  'Written by `intentbench audit --skeletons`. Fill it in and move it to your tests, where its tag counts.'

interface Facts {
  id: string
  /** Fit for a name in any language. */
  name: string
  /** One line each, with nothing that could end a comment. */
  comments: string[]
  title: string
  /** The module that JavaScript's `test` comes from; null where it is a global. */
  runner: string | null
}

type Writer = (facts: Facts) => { file: string; mark: '//' | '#'; body: string }

const commented = (mark: string, { id, comments }: Facts): string =>
  [...comments, `@spec ${id}`].map((line) => `${mark} ${line}`).join('\n')

const javascript: Writer = (facts) => ({
  file: `${fileNameFor(facts.id)}.test.${facts.runner === null ? 'js' : 'mjs'}`,
  mark: '//',
  body: `${facts.runner === null ? '' : `import { test } from '${facts.runner}'\n\n`}${commented('//', facts)}
test.skip(${JSON.stringify(facts.title)}, () => {\n  throw new Error('Not written yet')\n})\n`,
})

const WRITERS: Record<string, Writer> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python: (facts) => ({
    file: `test_${facts.name}.py`,
    mark: '#',
    body: `import unittest\n\n\nclass TestRequirement(unittest.TestCase):\n${commented('    #', facts)}
    @unittest.skip("Not written yet")\n    def test_${facts.name}(self):\n        self.fail("Not written yet")\n`,
  }),
  go: (facts) => ({
    file: `r_${facts.name}_skeleton_test.go`,
    mark: '//',
    body: `package skeletons\n\nimport "testing"\n\n${commented('//', facts)}
func Test_${facts.name}(t *testing.T) {\n\tt.Skip("Not written yet")\n}\n`,
  }),
  rust: (facts) => ({
    file: `${facts.name}.rs`,
    mark: '//',
    body: `${commented('//', facts)}\n#[test]\n#[ignore = "Not written yet"]\nfn test_${facts.name}() {\n    todo!()\n}\n`,
  }),
  java: (facts) => ({
    file: `Test_${facts.name}.java`,
    mark: '//',
    body: `import org.junit.jupiter.api.*;\n\nclass Test_${facts.name} {\n${commented('    //', facts)}
    @Test\n    @Disabled("Not written yet")\n    void holds() {\n        Assertions.fail("Not written yet");\n    }\n}\n`,
  }),
}

/** For a language that has no writer: a scenario, which any team can read. */
const gherkin: Writer = (facts) => ({
  file: `${facts.name}.feature`,
  mark: '#',
  body: `Feature: ${facts.id}\n\n${commented('  #', facts)}\n  @skip\n  Scenario: Not written yet\n`,
})

/**
 * Writes a skipped test for each of these requirements that has none, and returns the files by ID. A skeleton that
 * was edited stays as it is. An unedited one goes once its requirement has a test or is gone.
 */
export function writeSkeletons(inventory: Inventory, listed: readonly Suggested[]): Map<string, string> {
  const { root, files, requirements } = inventory
  const manifest = treeInFolder(root, files).read('package.json')
  const runner = /"vitest"/.test(manifest) ? 'vitest' : /"(?:jest|mocha)"/.test(manifest) ? null : 'node:test'
  const [usual = ''] = [...groupBy(files, (file) => languageOf(file) ?? '')]
    .filter(([language]) => language !== '')
    .toSorted((a, b) => b[1].length - a[1].length)
    .map(([language]) => language)
  const skeletons = listed
    .filter((one) => !hasTest(one))
    .map((one) => {
      const code = [...one.sites, ...one.candidates].find(({ test }) => !test)
      const { file, mark, body } = (WRITERS[languageOf(code?.file ?? '') ?? usual] ?? gherkin)(factsOf(one, runner))
      return { id: one.id, file: `${SKELETONS}/${file}`, content: sealed(`${mark} ${PURPOSE}\n\n${body}`) }
    })
  const own = skeletons
    .map(({ file, content }) => ({ path: resolveInside(root, file), content, signature: isUnedited }))
    .filter(({ path }) => isFreeOrOwn(path, isUnedited))
  writeOwn(own, null)
  const folder = resolveInside(root, SKELETONS)
  const isWhole = listed.length === requirements.length
  const current = new Set(own.map(({ path }) => path))
  for (const name of isWhole && existsSync(folder) ? readdirSync(folder) : [])
    if (!current.has(join(folder, name))) removeOwn(join(folder, name), isUnedited)
  return new Map(skeletons.map(({ id, file }) => [id, file]))
}

function isUnedited(path: string): boolean {
  const text = readFileSync(path, 'utf8')
  return withoutSeal(text) !== text && !wasEdited(path)
}

function factsOf({ id, text, spec }: Requirement, runner: string | null): Facts {
  // Java reads `\u000a` as a line's end even in a comment, and a second tag would cite another requirement.
  const literal = (line: string): string => oneLine(line).replaceAll('\\u', '\\ u').replaceAll('@spec', '@ spec')
  return {
    id: literal(id),
    name: `${id
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '_')
      .slice(0, 60)}_${sha256(id).slice(0, 6)}`,
    comments: [`From ${spec.file}:`, ...text.split('\n')].map(literal).filter(Boolean),
    title: oneLine(`${id}: ${text}`, 160),
    runner,
  }
}

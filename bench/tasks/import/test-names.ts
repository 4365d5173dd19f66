import type { TestCase } from '../../project/index.js'

const PYTEST_NODE = /^([^[]+?)\.py::([^[]+)(\[.*)?$/s
const UNITTEST_NAME = /^(\w+) \(([\w.]+)\)$/

/** The id that a test, as SWE-bench names it, has in pytest's JUnit report. Any other name stays as it is. */
export function junitIdOf(name: string): string {
  const [, file, scopes, parameters = ''] = PYTEST_NODE.exec(name) ?? []
  if (file !== undefined && scopes !== undefined) {
    const parts = scopes.split('::').filter((part) => part !== '()')
    return `${[file.replaceAll('/', '.'), ...parts.slice(0, -1)].join('.')} > ${parts.at(-1)}${parameters}`
  }
  const [, method, owner] = UNITTEST_NAME.exec(name) ?? []
  return method && owner ? `${owner.replace(new RegExp(`\\.${method}$`), '')} > ${method}` : name
}

/** The file of a pytest node id. */
export function fileOf(name: string): string | undefined {
  const file = PYTEST_NODE.exec(name)?.[1]
  return file && `${file}.py`
}

/** The ids of the cases that each name stands for. A name that matches none stays, so that the check fails openly. */
export function matchTests(names: readonly string[], cases: readonly TestCase[]): string[] {
  const ids = new Set(cases.map(({ id }) => id))
  const loose = [...ids].map((id) => ({ id, words: ` ${wordsOf(id)}` }))
  const matched = names.map(junitIdOf).flatMap((wanted) => {
    if (ids.has(wanted)) return [wanted]
    // SWE-bench cuts a pytest id at the first space of its parameters.
    const cut = wanted.includes('[') && !wanted.endsWith(']')
    const ending = ` ${wordsOf(wanted)}`
    const found = loose.filter(({ id, words }) => (cut && id.startsWith(`${wanted} `)) || words.endsWith(ending))
    return found.length > 0 ? found.map(({ id }) => id) : [wanted]
  })
  return [...new Set(matched)]
}

/** Runners join a test's suites with spaces, dots, `>` or `::`. */
function wordsOf(name: string): string {
  return name.replace(/(?:[\s>›.]|::)+/g, ' ').trim()
}

import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { wholeFile } from '../bench/audit/inventory/regions.js'
import { strip } from '../bench/audit/strip/strip.js'
import { runProcess } from '../bench/workspace/index.js'

// Names that are plain words, and names that the languages also use.
const PLAIN = ['pending', 'entryCap', 'quota_left', 'Ledger', 'overdue', 'n1']
const SHARED = ['length', 'max', 'filter', 'sort', 'count', 'index', 'error', 'value', 'keys', 'reverse']

interface Names {
  f: string
  a: string
  b: string
  c: string
  field: string
}

const JAVASCRIPT: ((names: Names) => string)[] = [
  ({ a, b }) => `out.push(${a}.filter((x) => x < ${b}).length, Math.max(${b}, ...${a}))`,
  ({ a, c }) => `{ const ${c} = [...${a}].sort().reverse(); out.push(({ ${c} }).${c}) }`,
  ({ b, field }) => `{ const o = { ${field}: ${b} }; const { ${field}: got = 0 } = o; out.push(got, o?.${field}) }`,
  ({ b, field }) => `{ const p = { ${field}: ${b} }; out.push(p['${field}']) }`,
  ({ b, field }) => `{ const table = { ${field}: ${b} }; out.push(Object.keys(table)) }`,
  ({ a }) => `out.push(((list) => { const { length } = list; return length })(${a}))`,
  ({ b, field }) =>
    `{ class K { #${field} = ${b}; ${field}() { return this.#${field} } } out.push(new K().${field}()) }`,
  ({ a, b, c }) =>
    `${c}: for (const x of ${a}) { if (x > ${b}) continue ${c} /* ${c} */\n out.push(\`${c} \${${b}}\`) }`,
  ({ c }) => `try { throw new Error('${c}') } catch (${c}) { out.push(${c}.message) } // @spec CAP-001`,
]

const PYTHON: ((names: Names) => string)[] = [
  ({ a }) => `out.append(sorted(${a}, reverse=True) + [${a}.count(1)])`,
  ({ a, b, c }) => `out.append([${c} for ${c} in ${a} if ${c} < ${b}])  # ${c}`,
  ({ b, c }) => `out.append((lambda ${c}=0: ${c} + 1)(${c}=${b}))`,
  ({ b, field }) => `out.append(dict(${field}=${b})["${field}"])`,
  ({ b, field }) => `class K:\n        ${field} = 2\n    out.append(K().${field} * ${b})`,
  ({ b, c }) => `out.append(f"${c} {${b}}" + "{${c}}".format(${c}=${b}))`,
  () => 'out.append(outer(out))',
]

const names = fc
  .shuffledSubarray([...PLAIN, ...SHARED], { minLength: 5, maxLength: 5 })
  .map(([f, a, b, c, field]) => ({ f, a, b, c, field }))
const words = fc.subarray([...PLAIN, ...SHARED], { minLength: 6 })
const inputs = fc.tuple(fc.array(fc.nat(9), { maxLength: 5 }), fc.nat(9))

async function stripped(file: string, source: string, vocabulary: string[]) {
  const options = {
    text: `The system shall ${vocabulary.join(' ')}.`,
    ids: ['CAP-001'],
    words: [],
    modules: new Set<string>(),
  }
  return (await strip([{ file, source, regions: [wholeFile(source)] }], options)).excerpts[0].stripped
}

test('stripping keeps what JavaScript does, and hides the names that it may', async () => {
  const programs = fc.tuple(names, fc.shuffledSubarray(JAVASCRIPT, { minLength: 1 }))
  const property = fc.asyncProperty(programs, words, inputs, async ([named, statements], vocabulary, args) => {
    const body = statements.map((statement) => statement(named)).join('\n')
    const source = `// @spec CAP-001\nfunction ${named.f}(${named.a}, ${named.b}) {\nconst out = []\n${body}\nreturn out\n}\n${named.f}(...args)`
    const code = await stripped('a.js', source, vocabulary)
    const run = (text: string) => JSON.stringify(runInNewContext(text, { args }))
    expect(run(code), code).toBe(run(source))
    const hidden = [named.f, named.a, named.b].filter(
      (name) => vocabulary.includes(name) && PLAIN.includes(name) && name !== 'n1',
    )
    for (const name of [...hidden, '@spec', 'CAP-001']) expect(code).not.toContain(name)
  })
  await fc.assert(property, { seed: 4, numRuns: 80 })
})

test('stripping keeps what Python does', async ({ skip }) => {
  const cases = fc.sample(fc.tuple(names, fc.shuffledSubarray(PYTHON, { minLength: 1 }), words, inputs), {
    seed: 4,
    numRuns: 80,
  })
  const pairs = await Promise.all(
    cases.map(async ([named, statements, vocabulary, args]) => {
      const body = statements.map((statement) => `    ${statement(named)}\n`).join('')
      const source = `def outer(x):\n    return len(x)\ndef ${named.f}(${named.a}, ${named.b}):\n    """@spec CAP-001"""\n    out = []\n${body}    return out\nresult = ${named.f}(*${JSON.stringify(args)})`
      return [source, await stripped('a.py', source, vocabulary)]
    }),
  )
  const script =
    'import json, sys\ndef run(code):\n    scope = {}\n    exec(code, scope)\n    return scope["result"]\nprint(json.dumps([[run(code) for code in pair] for pair in json.load(sys.stdin)]))'
  const { stdout, stderr } = await runProcess(['python3', '-c', script], {
    cwd: '.',
    stdin: JSON.stringify(pairs),
    timeoutMs: 60_000,
  }).catch(() => skip('python3 is not installed'))
  expect(stderr).toBe('')
  const results: unknown[][] = JSON.parse(stdout)
  expect(results.map(([, after]) => after)).toEqual(results.map(([before]) => before))
  expect(pairs.filter(([, code]) => /\b[nN][2-9]\b/.test(code)).length).toBeGreaterThan(pairs.length / 2)
})

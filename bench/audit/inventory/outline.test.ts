import { expect, test } from 'vitest'
import { outlineOf } from './outline.js'

test.each([
  [
    'a class and its methods',
    'class A {\n  async run(a) {\n    if (a) {\n      go()\n    }\n  }\n}\n',
    ['A 1-7', 'A.run 2-6'],
  ],
  [
    'a signature over several lines',
    'export function f(\n  a,\n): number {\n  return a\n}\nconst B = 1\n',
    ['f 1-5', 'B 6-6'],
  ],
  [
    'a string at the margin',
    '@cache\ndef f():\n    s = """\ndef g():\n"""\n    return s\n\nX = 1\n',
    ['f 1-6', 'X 8-8'],
  ],
  ['a Go method', 'func (s *Store) Get(k string) int {\n\treturn 1\n}\n', ['Store.Get 1-3']],
  ['a C function', 'static int add(int a)\n{\n  return a;\n}\nint other(int a);\n', ['add 1-4']],
  ['Ruby', 'class A\n  def run\n    1\n  end\nend\n', ['A 1-5', 'A.run 2-4']],
  ['Kotlin', 'object A {\n    private fun run(a: Int) {\n        go()\n    }\n}\n', ['A 1-5', 'A.run 2-4']],
  ['a route', "app.get('/login', (req) => {\n  go()\n})\n", ['app.get /login 1-3']],
  ['tests', "describe('a', () => {\n  it('b', () => {\n    go()\n  })\n})\n", ['a 1-5 test', 'a.b 2-4 test']],
  ['a Rust test module', '#[cfg(test)]\nmod tests {\n    fn a() {\n    }\n}\n', ['tests 1-5 test', 'tests.a 3-4 test']],
])('the outline reads %s', (_, source, expected) => {
  const lines = outlineOf(source).map(
    (one) => `${one.symbol} ${one.startLine}-${one.endLine}${one.test ? ' test' : ''}`,
  )
  expect(lines).toEqual(expected)
})

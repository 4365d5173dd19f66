import { expect, test } from 'vitest'
import { citationResolver, testFilesIn } from '../../project/index.js'
import { sitesIn } from './sites.js'
import { tagsIn } from './tags.js'

const DEFINED = ['A-001', 'A-002', 'A-002a', 'A-003', 'A-005', 'B-UI-001']

test.each([
  ['@spec A-001, A-003 — then prose about A-005', 'A-001 A-003'],
  ['@spec A-001 through A-005', 'A-001 A-002 A-002a A-003 A-005'],
  ['@spec A-003..005, B-UI-001', 'A-003 A-005 B-UI-001'],
  ['@spec A-001/002/003', 'A-001 A-002 A-003'],
  ['@spec A-001 @spec A-009', 'A-001 A-009'],
  ['# @spec A-001,\n#       A-002a,\n# A-003\n# A-005', 'A-001 A-002a A-003'],
  ['@spec A-001: 5 retries, 10 seconds', 'A-001'],
  ['@spec A-001, 5 retries', 'A-001'],
  ['@spec A-001 (best effort), A-003 and A-005.', 'A-001 A-003 A-005'],
  ['@spec 2FA-001..2FA-002, A-v2-001, A-001.a. Then A-003', '2FA-001 2FA-002 A-v2-001 A-001.a'],
  ['@spec B-*', 'B-UI-001'],
  ['@spec annotations, or @spec SPEC-ID, or me@spec A-001', ''],
])('%j cites %j', (text, ids) => {
  const cited = tagsIn(text).flatMap(({ citations }) => citations.flatMap(citationResolver(DEFINED)))
  expect([...new Set(cited)].join(' ')).toBe(ids)
})

const T = '@spec A-001'

test.each([
  [
    'a.ts',
    `import a from 'a'\n\n/** Doc.\n * ${T}\n */\nexport function f() {\n  return '}'\n}\nfunction g() {}`,
    '6-8',
  ],
  ['a.ts', `// ${T}\nconst f = () =>\n  1\nconst g = 2`, '2-3'],
  ['a.ts', `// ${T}\nimport a from 'a'\nf()\n`, '1-3'],
  ['a.ts', `// ${T}\n\nfunction f() {}\nfunction g() {}\n`, '1-4'],
  ['a.tsx', `'use client'\nimport a from 'a'\n/* ${T} */\n\ninterface P {}\nf()\n`, '1-6'],
  ['a.ts', `class C {\n  // ${T}\n  @log\n  m() {\n  }\n  n() {}\n}`, '3-5'],
  ['a.ts', `// ${T}\nexport function f(a: 1): 1\nexport function f(a) {\n}\nf()`, '2-4'],
  ['a.js', `const f = () => {\n  // ${T}\n  a()\n\n  b()\n}\nf()`, '1-6'],
  ['a.js', `function f() {\n  a()\n  // ${T}\n  const x = b()\n  if (x) {\n  }\n\n  c()\n}`, '4-6'],
  ['a.js', `f()\nconst o = {\n  // ${T}\n  m: 1,\n  n: 2,\n}`, '4-4'],
  ['a.jsx', `const v = (\n  <a>\n    {/* ${T} */}\n    <b>\n    </b>\n    <c />\n  </a>\n)`, '4-5'],
  ['a.js', `f()\nconst s = '// ${T}'\nconst t = \`\n// ${T}\n\``, ''],
  ['a.js', `f()\n// ${T}\nit('works', () => {\n})`, '3-4 test'],
  ['a.py', `"""Module.\n\n${T}\n"""\nx = 1\n`, '1-5'],
  ['a.py', `x = 1\n@route\ndef f():\n    """Doc. ${T}"""\n    return 1\n\ndef g(): pass`, '2-5'],
  ['a.py', `x = 1\ndef f():\n    # ${T}\n    a()\n\n    b()\ny = 2`, '2-6'],
  ['a.py', `x = 1\nclass C:\n    # ${T}\n    def m(self):\n        pass\n    def n(self): pass`, '4-5'],
  ['a.py', `class C:\n    def m(self):\n        pass\n\n    # ${T}\n    def n(self):\n        pass\nx = 1`, '6-7'],
  ['a.py', `def f():\n    a()\n    if x:  # ${T}: why\n        b()\n    c()`, '3-4'],
  ['a.py', `x = 1\n@route\n# ${T}\ndef f():\n    pass\ny = "${T}"`, '2-5'],
  ['a.go', `package a\n\n// ${T}\nfunc (s *S) F() {\n}\nfunc G() {}`, '4-5'],
  ['a.go', `// ${T}\npackage a\n\nfunc G() {}\n`, '1-4'],
  ['a_test.go', `package a\n// ${T}\nfunc TestF() {}`, '3-3 test'],
  ['a.rs', `// ${T}\n/// Doc.\n#[inline]\npub fn f() {\n}\nfn g() {}`, '3-5'],
  ['a.rs', `//! ${T}\nfn f() {}\nfn g() {}\n`, '1-3'],
  ['a.rs', `/// ${T}\nstruct S;\nimpl T for S {\n}\nimpl U {}`, '2-4'],
  [
    'a.rs',
    `fn f() {}\n#[cfg(test)]\nmod tests {\n    // ${T}\n    fn helper() {}\n}\n// ${T}\nfn g() {}`,
    '5-5 test, 8-8',
  ],
  ['A.java', `class A {\n  /** ${T} */\n  @Override\n  int f() {\n  }\n  int g() {}\n}`, '3-5'],
  ['src/test/java/A.java', `// ${T}\nclass A {\n}`, '2-3 test'],
  ['a.c', `#include <a.h>\nint x;\n/* ${T} */\nstatic int f(void)\n{\n}\nint g() {}`, '4-6'],
  ['a.cpp', `namespace n {\n// ${T}\ntemplate <class T>\nT f() {\n}\nint g() {}\n}`, '3-5'],
  ['a.rb', `x = 1\n# ${T}\ndef f\n  1\nend\ndef g\nend`, '3-5'],
  ['a.swift', `let x = 1\n/// ${T}\n@MainActor\nfunc f() {\n  a()\n}\nfunc g() {}`, '3-6'],
  ['a.sql', `-- Limits.\n-- ${T}\n\ncreate table a ();\ncreate table b ();\n`, '1-5'],
  ['a.html', `<main>\n  <!-- ${T} -->\n  <pre>\ntext\n  </pre>\n  <p>// ${T}</p>\n</main>`, '3-5'],
  ['a.sh', `set -e\nx=1 # ${T}\necho "# ${T}"\ncat <<E\n- use // ${T}\nE`, '2-2'],
  [
    'a.go',
    `package a\nfunc F() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n\t// ${T}\n\tcase 2:\n\t\tb()\n\tcase 3:\n\t}\n}`,
    '7-8',
  ],
  ['a.go', `package a\nconst (\n\tA = 1\n\t// ${T}\n\tB = 2\n)`, '5-5'],
  ['a.go', `package a\ntype I interface {\n\tA()\n\t// ${T}\n\tB()\n}`, '5-5'],
  ['a.go', `package a\nvar x = []T{\n\t{1},\n\t// ${T}\n\t{2},\n}`, '5-5'],
  ['a.go', `package a\n// ${T}\ntype S struct {\n\ta int\n}\n// ${T}\nconst (\n\tA = 1\n)`, '3-5, 7-9'],
  ['a.rs', `verus! {\nfn g() {}\n// ${T}\nfn f(a: u8)\n  ensures a > 0,\n{\n}\nfn h() {}\n}`, '4-7'],
  ['a.rs', `fn f() {\n  let v = vec![\n    // ${T}\n    1,\n  ];\n}`, '2-5'],
  ['a.rs', `#![cfg(test)]\nfn g() {}\n// ${T}\nfn f() {}`, '4-4 test'],
  ['a.c', `#if A\nint x;\n#else\n// ${T}\nint f() {\n}\nint g() {}\n#endif`, '5-6'],
  ['a.py', `def f():\n    a()\n    # ${T}\n\ndef g(): pass`, '1-3'],
  ['a.js', `switch (x) {\n  case 1:\n    // ${T}\n    a()\n    break\n  case 2:\n}`, '4-5'],
  ['a.jsx', `const v = <A\n  a={1}\n  // ${T}\n  b={() => {\n  }}\n/>`, '4-5'],
  ['a.ts', `// ${T}\nexport * from './a'\nexport * from './b'`, '1-3'],
  ['src/spec/tool_spec.py', `x = 1 # ${T}`, '1-1'],
  ['src/login-spec.ts', `describe('a', f)\nconst x = 1 // ${T}`, '2-2 test'],
  ['spec/a.rb', `x = 1 # ${T}`, '1-1 test'],
  ['src/a.spec.ts', `f() // ${T}`, '1-1 test'],
  ['a.sql', `x;\n-- ${T}\nSELECT a\nFROM b;\nSELECT 2;`, '3-4'],
  ['a.lua', `x = 1\n--[[\n${T}\n]]\nfunction f()\n  a()\nend\ng()`, '5-7'],
  ['a.erb', `<a />\n<%# ${T} %>\n<% if b %>\n  c\n<% end %>\n<d />`, '3-5'],
  ['a.md', `Write \`// ${T}\`.\n\`\`\`\n<!-- ${T} -->\n\`\`\``, ''],
])('%s %j covers %s', async (file, source, expected) => {
  const found = (await sitesIn(file, source, testFilesIn({ paths: [file], read: () => source }))).map(
    ({ site }) => `${site.startLine}-${site.endLine}${site.test ? ' test' : ''}`,
  )
  expect(found.join(', ')).toBe(expected)
})

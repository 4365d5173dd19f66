import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parserFor } from '../../syntax/index.js'
import { regionAt } from './regions.js'
import { tagsIn } from './tags.js'
import { regionsAt } from './window.js'

const T = '@spec A-001'
const PIECES = {
  javascript: [
    'f()',
    "import a from 'a'",
    'function f() {\n\ng()\n}',
    `// ${T}`,
    `// ${T}\nfunction g() {\n}`,
    `const t = \`\n\n// ${T}\nf()\n\nf()\n\``,
    `/*\n\nf()\n// ${T}\n\nf()\n*/`,
    `// ${T}\nif (a) {\n}\n\nelse {\n}`,
    `// ${T}\ntry {\n}\n\n// why\ncatch {\n}`,
    `describe('a', () => {\n\n// ${T}\nf()\n\ng()\n})`,
  ],
  python: [
    'x = 1',
    'import a',
    `# ${T}`,
    `def f():\n    """${T}\n\nmore\n"""\n    pass`,
    `s = """\n\n# ${T}\nx = 1\n\ny\n"""`,
    `if x:  # ${T}\n    a()\n\nelse:\n    b()`,
    `def f():\n    a()\n    # ${T}`,
    `@d\n\ndef f():\n    # ${T}\n    pass`,
  ],
  rust: [
    'fn f() {}',
    `// ${T}\nstruct S;`,
    'impl S {\n}',
    '#[cfg(test)]',
    `mod m {\n    // ${T}\n    fn g() {}\n}`,
    `// ${T}\n#[inline]\n\nfn h() {}`,
  ],
}

test.each(['javascript', 'python', 'rust'] as const)(
  'in %s, a window gives the regions that the whole file gives',
  async (language) => {
    const parse = await parserFor(language)
    const [plain = '', ...others] = PIECES[language]
    const pieces = fc.array(fc.oneof(fc.constant(plain), fc.constant(plain), fc.constantFrom(...others)), {
      minLength: 5,
      maxLength: 10,
    })
    const property = fc.property(pieces, (chosen) => {
      const source = chosen.join('\n\n')
      const offsets = tagsIn(source).map(({ offset }) => offset)
      expect(regionsAt(parse, language, source, offsets)).toEqual(
        parse(source, (tree) => offsets.map((offset) => regionAt(tree, offset))),
      )
    })
    fc.assert(property, { seed: 4, numRuns: 200 })
  },
)

// Written by `intentbench audit`. Runs the tests in this folder, and nothing else.
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('../..', import.meta.url))

// An import that ends in ?audit=NAME also exports that top-level name, which may be private.
const expose = {
  name: 'expose-audited-function',
  enforce: 'pre',
  transform(code, id) {
    const name = /[?&]audit=([\w$]+)/.exec(id)?.[1]
    if (!name || name === 'default') return null
    return `${code}\nexport const audited = typeof ${name} === 'undefined' ? module.exports.${name} : ${name}\n`
  },
}

export default { root, plugins: [expose], test: { globals: true, include: ['generated/audit/*.audit.mjs'] } }

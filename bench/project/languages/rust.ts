import type { Language } from './language.js'

export const rust: Language = {
  extension: /\.rs$/,
  likelyTestName: /^tests?[-_.]|[-_]tests?\./,
  holdsTests: (_path, text) => /^[ \t]*#\[(?:\w+::)*test\b/m.test(text),
}

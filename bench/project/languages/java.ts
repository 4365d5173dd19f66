import type { Language } from './language.js'

/** With the other languages that Maven and Gradle build. */
export const java: Language = {
  extension: /\.(?:java|kt|scala|groovy)$/,
  likelyTestName: /\wTests?\.|[a-z\d]IT\./,
  holdsTests: (_path, text) => /^[ \t]*@(?:Parameterized)?Test\b/m.test(text),
  isShipped: (path) => /(?:^|\/)src\/main\//.test(path) && !/(?:^|\/)(?:test|it)\/(?:.*\/)?src\/main\//.test(path),
}

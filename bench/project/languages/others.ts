import type { Language } from './language.js'

/** Languages of which only the names of tests are known. */
export const otherLanguages: Language = {
  extension: /\.(?:c|cc|cpp|cs|swift|php|rb|exs|lua|cr|dart|pl|coffee|sh|bats)$/,
  testName: /\.bats$|[-_]spec\.(?:rb|exs|lua|cr|sh)$/,
  likelyTestName: /^tests?[-_.]|[-_](?:unit)?tests?\.|\wTests?\.(?:cs|php|swift)$/,
}

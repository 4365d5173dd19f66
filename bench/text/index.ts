export { dollars, percent, plain, points, pValue, signed, times, UNAVAILABLE } from './figures.js'
export { canonicalJson, fingerprint, sha256 } from './hash.js'
export { codeBlock, escapeMarkdown, inlineCode, markdownTable } from './markdown.js'
export { escapeMarkup } from './markup.js'
export { occurrenceCounter } from './occurrences.js'
export { compareText, groupBy } from './order.js'
export {
  distrustVariables,
  mapStrings,
  maskSecrets,
  redact,
  rememberDotEnv,
  rememberSecrets,
  secretAround,
  secretRedactor,
  unmaskSecrets,
} from './secrets.js'
export { clipText, count, fileNameFor, listSome, oneLine, shellQuote } from './words.js'

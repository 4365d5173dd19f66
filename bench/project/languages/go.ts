import type { Language } from './language.js'

export const go: Language = { extension: /\.go$/, testName: /_test\.go$/ }

import { fingerprint } from '../../text/index.js'

/**
 * Release 0.1.0 identified our own functions by their compiled source. These versions behave as that code did, so
 * they keep the stamps that it stored, and its runs still resume, merge and compare. Never add or change an entry.
 */
const FIRST_STAMPS: Record<string, string> = {
  'intent arm 1': 'e39d4b09a5273715',
  'intent score 1': '932442aa93d29491',
  'edits arm 1': '135207ba843d096c',
  'edits score 1': '0b51ed17e56a300f',
  'edits raw score 1': 'ea1ad7dc7790ff87',
  'probe arm 1': '39f124981fb03596',
  'probe score 1': '60f2453a92514c53',
  'audit fixture arm 1': '956048ace7e28796',
  'audit fixture score 1': '4c63b05d1d990c20',
  'audit pair arm 1': 'cc2b533dacf5bcab',
  'audit review arm 1': '0ee131527802b5a8',
  'audit pair score 1': '3f989dd31d1d0601',
  'specs arm 1': 'd00b5e0506fc7487',
  'specs score 1': '8ac762dfa4c02a1e',
  'simplify arm 1': 'f51d70250e7a2d6c',
  'simplify score 1': '712eb9b81905d55f',
  // This text was hashed together with the user's own settings, so its hash cannot stand for it.
  'map layer 1':
    "async ({ request, repoMap, user }) => {\n    const answer = user.volunteer();\n    return [request, ...(answer === undefined ? [] : [`To be clear: ${answer}`]), await repoMap()].join('\\n\\n');\n}",
}

const versions = new WeakMap<object, string>()

/**
 * Identifies a function that we ship by `version`, since its source changes with every refactor and compiler. Raise the
 * number when it would give another result, so that `--resume` does not mix the two.
 */
export function versioned<Args extends unknown[], Result>(
  version: string,
  code: (...args: Args) => Result,
): (...args: Args) => Result {
  versions.set(code, version)
  return code
}

/** What plans and records store for a version. */
export function versionStamp(version: string): string {
  return FIRST_STAMPS[version] ?? version
}

/** What plans and records store for an arm's function or a scorer: its version, or else a hash of its source. */
export function codeStamp(code: object): string {
  const version = versions.get(code)
  return version === undefined ? fingerprint(code) : versionStamp(version)
}

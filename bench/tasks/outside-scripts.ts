import { statSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { kindOf, MEBIBYTE, textIn } from '../files/index.js'
import { fingerprint } from '../text/index.js'
import { commandsIn, isInside, scriptsOf } from '../workspace/index.js'

const CODE = /\.(?:[cm]?[jt]s|py|rb|pl|(?:ba)?sh)$/
const NAME = /[\w./-]{1,200}/g
const IMPORT = /(?:(?:from|import|require)[ (]{1,2}["'](\.[\w./-]{1,200})["'])|^[ \t]{0,40}(?:from|import) (\w+)/gm

/**
 * What the sandbox must show for a shell line to start: the scripts that it runs by absolute path, the code that they
 * load from their own folder, and their packages. Of what is `hidden`, only a script that the line itself runs.
 */
export function outsideScripts(line: string, hidden: readonly string[]): string[] {
  const isOpen = (path: string): boolean => !hidden.some((secret) => isInside(secret, path))
  const needed = scriptsRunBy(line).flatMap((script) => [
    ...codeBeside(script, isOpen),
    ...packagesOf(script).filter(isOpen),
  ])
  return [...new Set(needed)]
}

/** A hash of the scripts that a line runs by absolute path, with their code. Compiled programs and packages are left out. */
export function hashOfScripts(line: string): string | undefined {
  const texts = scriptsRunBy(line)
    .flatMap((script) => [...codeBeside(script, () => true)])
    .flatMap((path) => (statSync(path).size <= MEBIBYTE ? textIn(path, 'latin1') : []))
    .filter((text) => !text.includes('\0'))
  return texts.length > 0 ? fingerprint(texts) : undefined
}

function scriptsRunBy(line: string): string[] {
  return commandsIn(line)
    .flatMap(scriptsOf)
    .filter((path) => isAbsolute(path) && kindOf(path) === 'file')
}

function codeBeside(script: string, isOpen: (path: string) => boolean): Set<string> {
  const found = new Set([script])
  // A set's iterator also visits what is added on the way.
  for (const file of found) {
    const text = CODE.test(file) && statSync(file).size <= MEBIBYTE ? textIn(file) : ''
    const bare = [...text.matchAll(IMPORT)].map(([, js, python]) => (js ? `${js}.js` : `${python}.py`))
    for (const name of new Set([...(text.match(NAME) ?? []).filter((word) => CODE.test(word)), ...bare])) {
      const path = join(dirname(file), name)
      if (isInside(dirname(script), path) && isOpen(path) && kindOf(path) === 'file') found.add(path)
    }
  }
  return found
}

/** The nearest package.json says whether a script is a module, and the nearest node_modules holds what it imports. */
function packagesOf(script: string): string[] {
  return /\.[cm]?[jt]s$/.test(script) ? ['package.json', 'node_modules'].flatMap((name) => nearest(script, name)) : []
}

function nearest(path: string, name: string): string[] {
  const folder = dirname(path)
  if (folder === path) return []
  return kindOf(join(folder, name)) === undefined ? nearest(folder, name) : [join(folder, name)]
}

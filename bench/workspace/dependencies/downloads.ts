// Go, Cargo, Maven and Gradle install into the home folder, which the sandbox throws away. What they put there is kept.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { textIn } from '../../files/index.js'
import { shellQuote } from '../../text/index.js'
import { isProjectsOwn } from '../copy/python-layout.js'
import { scanTree } from '../copy/tree.js'
import { makeScratch } from '../scratch.js'

/** The versions that a package.json pins. They hold nothing else, so the user's own serve too. */
const PACKAGE_MANAGERS = ['.cache/node/corepack', '.local/share/pnpm/.tools', 'Library/pnpm/.tools']
/** From the home folder. None of them holds a setting or a login. */
const READ_ONLY = [
  ['go/pkg/mod', '.cargo/registry', '.cargo/git', '.m2/repository', '.m2/wrapper'],
  ['.local/share/uv/python', ...PACKAGE_MANAGERS],
].flat()
/** Gradle writes lock files among its downloads, so each copy gets its own. */
const GRADLE = ['.gradle/wrapper/dists', '.gradle/caches/modules-2']

/** `line`, and then a copy of what it downloaded into the folder `kept`. What the user mounted there is left out. */
export function keepingDownloads(line: string, kept: string): string {
  return `export GOPATH= CARGO_HOME=
(\n${line}\n) || exit
for path in ${[...READ_ONLY, ...GRADLE].join(' ')}; do
  from=$HOME/$path to=${shellQuote(kept)}/$path
  if [ -w "$from" ] && [ ! -L "$from" ]; then mkdir -p "\${to%/*}" && cp -RPp "$from" "$to" && chmod -R u+w "$to" || exit; fi
done
# Offline, Maven refuses a file that came from a mirror of which it no longer knows.
find ${shellQuote(kept)} -name _remote.repositories -delete`
}

export interface Downloads {
  readOnly: { path: string; at: string }[]
  env: Record<string, string>
}

/** Shows them where their tools look. */
export function accessTo(kept: string | undefined): Downloads {
  const found = READ_ONLY.filter((path) => kept !== undefined && existsSync(join(kept, path)))
  const has = (tool: string): boolean => found.some((path) => path.startsWith(tool))
  const home = process.env['HOME'] ?? homedir()
  const shown = [...new Set([...found, ...PACKAGE_MANAGERS])]
  return {
    readOnly: shown.map((path) => ({
      path: join(kept && found.includes(path) ? kept : home, path),
      at: join(home, path),
    })),
    env: { ...(has('go') && { GOPATH: '' }), ...(has('.cargo') && { CARGO_HOME: '', CARGO_NET_OFFLINE: 'true' }) },
  }
}

let lent: string | undefined

/** As if an install had kept them: links to the user's own downloads for the languages of these files. */
export function usersDownloads(files: readonly string[]): string | undefined {
  const home = process.env['HOME'] ?? homedir()
  const { GOPATH, CARGO_HOME } = process.env
  const cargo = CARGO_HOME || join(home, '.cargo')
  const places = [
    ['go.mod', 'go/pkg/mod', join(GOPATH?.split(delimiter)[0] || join(home, 'go'), 'pkg/mod')],
    ['Cargo.toml', '.cargo/registry', join(cargo, 'registry')],
    ['Cargo.toml', '.cargo/git', join(cargo, 'git')],
    ['pom.xml', '.m2/repository', join(home, '.m2/repository')],
    ['pom.xml', '.m2/wrapper', join(home, '.m2/wrapper')],
  ] as const
  const needed = places.filter(
    ([manifest, , real]) => files.some((path) => basename(path) === manifest) && existsSync(real),
  )
  if (needed.length === 0) return undefined
  lent ??= join(makeScratch('lent'), 'downloads')
  for (const [, path, real] of needed) {
    const link = join(lent, path)
    mkdirSync(dirname(link), { recursive: true })
    if (!existsSync(link)) symlinkSync(real, link)
  }
  return lent
}

/** The names in a project's Cargo.toml files. */
export function ownCrates(root: string, files: readonly string[]): string[] {
  return manifestsNamed('Cargo.toml', root, files).flatMap(
    (text) => /^\[package\][^]*?^name\s*=\s*["']([\w-]+)/m.exec(text)?.[1] ?? [],
  )
}

/** The other versions of the project among the downloads, by their paths from `kept`. They may hold a task's solution. */
export function ownVersionsIn(kept: string, root: string, files: readonly string[]): string[] {
  const own = files.filter(isProjectsOwn)
  const modules = manifestsNamed('go.mod', root, own).flatMap(
    (text) => /^module\s+"?([^\s"]+)/m.exec(text)?.[1]?.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`) ?? [],
  )
  const artifacts = manifestsNamed('pom.xml', root, own).map((text) => {
    const [head = ''] = text.split(/<(?:dependenc|build>|profiles>|reporting>)/, 1)
    const mine = head.replace(/<parent>[^]*?<\/parent>/, '')
    const value = (tag: RegExp): string => (tag.exec(mine) ?? tag.exec(head))?.[1] ?? ''
    return `.m2/repository/${value(/<groupId>\s*([\w.-]+)/).replaceAll('.', '/')}/${value(/<artifactId>\s*([\w.-]+)/)}`
  })
  const crates = ownCrates(root, own)
  const isOwn = (path: string): boolean =>
    modules.includes(
      /^go\/pkg\/mod\/(?:cache\/download\/(.+)\/@v\/.+\.zip|([^@]+)@v[^/]+)$/.exec(path)?.slice(1).join('') ?? '',
    ) ||
    crates.includes(/^\.cargo\/.*\/([\w-]+?)-(?:\d+\.\d+\.\d[^/]*|[\da-f]{16})$/.exec(path)?.[1] ?? '') ||
    artifacts.includes(/^(.+)\/\d[^/]*$/.exec(path)?.[1] ?? '')
  const found: string[] = []
  // No package is entered.
  scanTree(kept, (path) =>
    isOwn(path) ? found.push(path) > 0 : /\w@v\d|\/(?:src|checkouts)\/[^/]+\/|^\.(?:gradle|local|cache)/.test(path),
  )
  return found
}

function manifestsNamed(name: string, root: string, files: readonly string[]): string[] {
  return files
    .filter((path) => basename(path) === name)
    .map((path) => textIn(join(root, path)))
    .filter(Boolean)
}

import { createRequire } from 'node:module'
import { z } from 'zod'
import { packageVersion, readJson } from '../../files/index.js'

function installedVersion(name: string): string {
  const manifest = createRequire(import.meta.url).resolve(`${name}/package.json`)
  return readJson(manifest, z.object({ version: z.string() }), { what: 'package manifest' }).version
}

/** The versions of all that takes part in a measurement. */
export function builtInTools(): Record<'intentbench' | 'node' | 'zlib' | 'jscpd' | 'tree-sitter', string> {
  return {
    intentbench: packageVersion,
    node: process.versions.node,
    zlib: process.versions.zlib,
    jscpd: installedVersion('jscpd'),
    'tree-sitter': installedVersion('@vscode/tree-sitter-wasm'),
  }
}

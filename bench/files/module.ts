import { isAbsolute, relative } from 'node:path'
import { kindOf } from './paths.js'
import { MEBIBYTE, requireUtf8 } from './text.js'

const READ_AS_TEXT = /\.(?:[cm]?[jt]sx?|json)(?:\?|$)|[?&]raw\b/

/** Refuses a suite file, or a local file that it imports, that would load garbled. `id` is Vite's: a path, perhaps with a query. */
export function requireUtf8Module(id: string): void {
  const path = id.replace(/\?.*/, '')
  if (!READ_AS_TEXT.test(id) || !isAbsolute(path) || path.includes('/node_modules/') || kindOf(path) !== 'file') return
  requireUtf8(relative('.', path), { what: 'file', maxBytes: 500 * MEBIBYTE })
}

import { programText } from '../../files/index.js'

// The runner and each generated test get the same code, so that they call a function and compare its results alike.
// A test holds its own copy, because it must run where intentbench is not installed.

/** Declares `plain` and `bind`. */
export function sharedJavaScript(): string {
  return programText('audit/shared.mjs').replace(/^export /gm, '')
}

/** Defines `plain`, `bind` and `new_module`, and imports `os`. */
export function sharedPython(): string {
  return programText('audit/audit_shared.py')
}

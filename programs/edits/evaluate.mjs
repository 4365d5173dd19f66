// Prints the value of each expression. The expected values never enter the process that runs the model's code.
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
const { modules, expressions } = JSON.parse(readFileSync(0, 'utf8'))
globalThis.read = (path) => readFileSync(path, 'utf8')
for (const path of modules) Object.assign(globalThis, await import(pathToFileURL(path)))
const values = []
for (const expression of expressions) {
  try {
    // oxlint-disable-next-line no-eval -- evaluating them is the purpose of this program
    values.push(await (0, eval)(expression))
  } catch (error) {
    values.push('throws ' + error?.name)
  }
}
const visible = (_, value) =>
  value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? '(' + value + ')' : value
process.stdout.write('\n' + JSON.stringify(values, visible), () => process.exit(0))

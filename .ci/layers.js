// The lint rule that holds the layout of docs/architecture.md: imports point down, and go through a folder's index.ts.
import { dirname, relative, resolve } from 'node:path'

const root = resolve(import.meta.dirname, '..')

const instruments = ['intent', 'audit', 'specs', 'simplify', 'edits']

/** From the top down. A layer imports only the layers after it. */
const layers = [
  ['suites', 'public', 'cli', 'runner', 'reporters', 'config', 'instruments'],
  ['intent', 'audit', 'specs', 'simplify', 'agents', 'tasks', 'edits'],
  [
    'instrument',
    'experiment',
    'model',
    'differential',
    'project',
    'workspace',
    'document',
    'terminal',
    'syntax',
    'stats',
    'files',
    'text',
  ],
].flat()

/** `bench/model/client/retry.ts` is the file `client/retry` of the layer `model`. */
function placeOf(path) {
  const parts = relative(root, path)
    .replace(/\.[jt]s$/, '')
    .split('/')
  const [layer, ...rest] = parts[0] === 'bench' ? parts.slice(1) : parts
  return { layer: layer === 'index' ? 'public' : layer, file: rest.join('/') || 'index' }
}

function problemOf(from, to) {
  if (from.layer === to.layer) return undefined
  const unknown = [from, to].find(({ layer }) => !layers.includes(layer))
  if (unknown) return `${unknown.layer} is no layer. Add it to .ci/layers.js.`
  if (layers.indexOf(to.layer) < layers.indexOf(from.layer))
    return `${from.layer} is below ${to.layer}: imports point down.`
  if (['runner', 'reporters'].includes(from.layer) && instruments.includes(to.layer))
    return `${from.layer} knows no instrument. Ask bench/instruments.ts.`
  const entry = from.layer === 'instruments' && instruments.includes(to.layer) ? 'instrument' : 'index'
  return to.file === entry ? undefined : `Import ${to.layer} through its ${entry}.ts.`
}

const imports = {
  create(context) {
    if (!/^(bench|reporters|suites)\//.test(relative(root, context.filename))) return {}
    const from = placeOf(context.filename)
    const check = ({ source }) => {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return
      const message = problemOf(from, placeOf(resolve(dirname(context.filename), source.value)))
      if (message) context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    }
  },
}

export default { meta: { name: 'layers' }, rules: { imports } }

import type { SyntaxNode } from '../../../syntax/index.js'
import { groupBy } from '../../../text/index.js'
import { bindingOf, constantOf, nameOf, requiredBy, spreadsOf } from './bindings.js'
import { VALUE, type Binding, type ModuleSurface } from '../surface.js'

const EXPORTS = /^(?:module\.)?exports$/

/** Adds what a module assigns to `module.exports`, to its properties, and to the prototypes of its functions. */
export function commonJsExports(root: SyntaxNode, surface: ModuleSurface): void {
  const assignments = root.descendantsOfType('assignment_expression').flatMap((node) => {
    const left = node.childForFieldName('left')
    return left?.type === 'member_expression' ? [{ target: left.text, node }] : []
  })
  const byTarget = groupBy(assignments, ({ target }) => target)
  const exported = new Set<string>()
  for (const { target, node } of assignments) {
    if (target !== 'module.exports') continue
    const value = finalValue(node)
    exportWhole(value, surface)
    // Both `module.exports = app` and `var app = module.exports = {}` make `app.use = …` an export.
    for (const name of [value, declaredName(node)]) if (name?.type === 'identifier') exported.add(name.text)
  }
  for (const { target, node } of assignments) {
    const [, owner = '', prototype, name = ''] = /^((?:module\.)?[\w$]+)(\.prototype)?\.([\w$]+)$/.exec(target) ?? []
    if (name.startsWith('_')) continue
    const isSetOnce = node.parent?.parent?.type === 'program' && byTarget.get(target)?.length === 1
    const value = finalValue(node)
    if (prototype) addMember(surface.locals, owner, name)
    else if (EXPORTS.test(owner) || exported.has(owner))
      surface.exports.set(name, (isSetOnce ? constantOf(value) : undefined) ?? bindingOf(value))
  }
  for (const statement of root.namedChildren) exportDefined(statement.firstNamedChild, surface)
}

function finalValue(assignment: SyntaxNode): SyntaxNode | null {
  const right = assignment.childForFieldName('right')
  return right?.type === 'assignment_expression' ? finalValue(right) : right
}

function declaredName({ parent }: SyntaxNode): SyntaxNode | null {
  if (parent?.type === 'assignment_expression') return declaredName(parent)
  return parent?.childForFieldName('name') ?? null
}

function exportWhole(value: SyntaxNode | null, surface: ModuleSurface): void {
  const from = requiredBy(value)
  if (from !== undefined) surface.stars.push(from)
  const binding = bindingOf(value)
  const isObject = value?.type === 'object'
  const isFrozen = value?.childForFieldName('function')?.text === 'Object.freeze'
  if (isFrozen) return exportWhole(value.childForFieldName('arguments')?.firstNamedChild ?? null, surface)
  if (!isObject) surface.exports.set('default', binding)
  if (!isObject || binding.kind !== 'class') return
  for (const [name, member] of binding.members) surface.exports.set(name, member)
  for (const spread of spreadsOf(value)) {
    const local = surface.locals.get(spread.text)
    const source = requiredBy(spread) ?? (local?.kind === 'alias' ? local.from : undefined)
    if (source !== undefined) surface.stars.push(source)
  }
}

/** `Object.defineProperty(exports, 'name', …)` and `Object.assign(exports, {…})`. */
function exportDefined(call: SyntaxNode | null, surface: ModuleSurface): void {
  if (call?.type !== 'call_expression') return
  const [target, second = null] = call.childForFieldName('arguments')?.namedChildren ?? []
  if (!EXPORTS.test(target?.text ?? '')) return
  const called = call.childForFieldName('function')?.text
  if (called === 'Object.assign') exportWhole(second, surface)
  if (called === 'Object.defineProperty' && !nameOf(second).startsWith('_')) surface.exports.set(nameOf(second), VALUE)
}

function addMember(locals: Map<string, Binding>, owner: string, name: string): void {
  const local = locals.get(owner)
  if (local?.kind === 'class') local.members.set(name, VALUE)
  else if (local && name !== 'constructor')
    locals.set(owner, { kind: 'class', members: new Map([[name, VALUE]]), bases: [] })
}

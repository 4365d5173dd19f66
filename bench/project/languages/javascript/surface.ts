import type { SyntaxNode } from '../../../syntax/index.js'
import { commonJsExports } from './commonjs.js'
import { bindingOf, declaredBy, merged, nameOf } from './bindings.js'
import type { Binding, ModuleSurface } from '../surface.js'

/** The exports of a JavaScript or TypeScript module, in either module system. */
export function scriptSurface(root: SyntaxNode): ModuleSurface {
  const surface: ModuleSurface = { locals: new Map(), exports: new Map(), stars: [] }
  for (const statement of root.namedChildren) {
    const declaration = statement.childForFieldName('declaration') ?? statement
    const bound = statement.type === 'import_statement' ? importedBy(statement) : declaredBy(declaration)
    for (const [name, binding] of bound) surface.locals.set(name, merged(surface.locals.get(name), binding))
    if (statement.type === 'export_statement') addExports(surface, statement, bound)
  }
  commonJsExports(root, surface)
  return surface
}

function importedBy(statement: SyntaxNode): [string, Binding][] {
  const from = nameOf(statement.childForFieldName('source'))
  const clause = statement.namedChildren.find(({ type }) => type === 'import_clause')
  return (clause?.namedChildren ?? []).flatMap((part): [string, Binding][] =>
    part.type === 'identifier'
      ? [[part.text, { kind: 'alias', name: 'default', from }]]
      : part.type === 'namespace_import'
        ? [[nameOf(part.lastNamedChild), { kind: 'alias', name: '*', from }]]
        : specifiersOf(part, 'import_specifier', from),
  )
}

function specifiersOf(node: SyntaxNode, type: string, from: string | undefined): [string, Binding][] {
  return node.descendantsOfType(type).map((specifier) => {
    const name = nameOf(specifier.childForFieldName('name'))
    return [nameOf(specifier.childForFieldName('alias')) || name, { kind: 'alias', name, from }]
  })
}

function addExports({ exports, stars }: ModuleSurface, statement: SyntaxNode, declared: [string, Binding][]): void {
  const part = (type: string): SyntaxNode | undefined => statement.children.find((child) => child.type === type)
  const from = nameOf(statement.childForFieldName('source')) || undefined
  const clause = part('export_clause')
  const namespace = part('namespace_export')
  if (part('default') ?? part('=')) {
    const [name] = declared[0] ?? []
    exports.set('default', name === undefined ? bindingOf(statement.lastNamedChild) : { kind: 'alias', name })
  } else if (clause) {
    for (const [name, binding] of specifiersOf(clause, 'export_specifier', from)) exports.set(name, binding)
  } else if (namespace) {
    exports.set(nameOf(namespace.lastNamedChild), { kind: 'alias', name: '*', from })
  } else if (from !== undefined) {
    stars.push(from)
  } else {
    for (const [name] of declared) exports.set(name, { kind: 'alias', name })
  }
}

import type { SyntaxNode } from '../../../syntax/index.js'
import { commonJsExports } from './commonjs.js'
import { bindingOf, declaredBy, nameOf } from './bindings.js'
import { VALUE, type Binding, type ModuleSurface } from '../surface.js'

/** The exports of a JavaScript or TypeScript module, in either module system. */
export function scriptSurface(root: SyntaxNode): ModuleSurface {
  const surface: ModuleSurface = { locals: new Map(), exports: new Map(), stars: [] }
  for (const statement of root.namedChildren) {
    const declaration = statement.childForFieldName('declaration') ?? statement
    const bound = statement.type === 'import_statement' ? importedBy(statement) : declaredBy(declaration)
    for (const [name, binding] of bound) {
      // An interface may share its name with the class that it extends.
      if (surface.locals.get(name)?.kind !== 'class') surface.locals.set(name, binding)
    }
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
    exports.set('default', declared[0]?.[1] ?? bindingOf(statement.lastNamedChild))
  } else if (clause) {
    for (const [name, binding] of specifiersOf(clause, 'export_specifier', from)) exports.set(name, binding)
  } else if (namespace) {
    exports.set(nameOf(namespace.lastNamedChild), VALUE)
  } else if (from !== undefined) {
    stars.push(from)
  } else {
    for (const [name] of declared) exports.set(name, { kind: 'alias', name })
  }
}

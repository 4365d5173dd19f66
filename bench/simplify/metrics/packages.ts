import type { SyntaxNode, SyntaxTree } from '../../syntax/index.js'

const LOADER = /\b(?:require|import|import_module|__import__)\(\s*['"]/

/** The modules that a file cannot run without, by names that are not relative. Types and guarded imports are left out. */
export function packagesImportedIn({ root, language, source }: SyntaxTree): string[] {
  const types = ['import_statement', 'import_from_statement', 'export_statement']
  const nodes = root.descendantsOfType(LOADER.test(source) ? [...types, 'call', 'call_expression'] : types)
  return nodes.flatMap((node) => {
    const names = namesIn(node, language === 'python').filter((name) => /^[\w@]/.test(name))
    return names.length > 0 && isOptional(node) ? [] : names
  })
}

function namesIn(node: SyntaxNode, isPython: boolean): string[] {
  if (node.type.startsWith('call')) {
    const isLoad = /^(?:require|import|(?:importlib\.)?import_module|__import__)$/.test(node.firstChild?.text ?? '')
    const name = isLoad ? node.childForFieldName('arguments')?.firstNamedChild : undefined
    return name?.type === 'string' && !name.text.includes('{') ? [name.text.slice(1, -1)] : []
  }
  if (!isPython) {
    const from = node.childForFieldName('source')
    return from && !/^(?:import|export)\s+type\b/.test(node.text) ? [from.text.slice(1, -1)] : []
  }
  const from = node.childForFieldName('module_name')
  return (from ? [from] : node.childrenForFieldName('name')).map(
    (name) => (name.childForFieldName('name') ?? name).text,
  )
}

function isOptional({ parent, type }: SyntaxNode): boolean {
  if (!parent) return false
  const isCaught =
    parent.type === 'try_statement' &&
    type.endsWith('block') &&
    parent.namedChildren.some((clause) => /^(?:except|catch)/.test(clause.type))
  const isForTypes =
    parent.type === 'if_statement' && (parent.childForFieldName('condition')?.text ?? '').endsWith('TYPE_CHECKING')
  return isCaught || isForTypes || isOptional(parent)
}

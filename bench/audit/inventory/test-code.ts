import type { SyntaxNode, SyntaxTree } from '../../syntax/index.js'

/** An attribute in Rust, or an annotation in Java. */
export const TEST_MARK =
  /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case|bench)\b)|^@(?:Parameterized)?Test\b/
const JS_TEST = /^(?:if \(import\.meta\.vitest\b|(?:describe|it|test|suite|Deno\.test)(?:\.\w+)*\(\s*['"`[])/

/** A Rust file that is compiled only for tests. */
export function isTestModule(path: string, source: string): boolean {
  return path.endsWith('.rs') && /^#!\[cfg\(test\)\]/m.test(source)
}

/** Whether this node is test code inside a production file, such as a Rust test module. */
export function isTestNode(node: SyntaxNode, { language, source }: SyntaxTree): boolean {
  const { type } = node
  const opening = (): string => source.slice(node.startIndex, node.startIndex + 80)
  switch (language) {
    case 'rust':
      return type.endsWith('_item') && attributesOf(node).some(({ text }) => TEST_MARK.test(text))
    case 'python':
      // In a production file, `test_connection` is as likely a feature; only a test case's class is sure.
      return type === 'class_definition' && /^class \w+\([\w.]*TestCase\)/.test(opening())
    case 'java':
      return type === 'method_declaration' && TEST_MARK.test(opening())
    case 'cpp':
      return type === 'function_definition' && /^TEST(?:_F|_P|_CASE)?\(/.test(opening())
    case 'go':
      return false
    default:
      return (type === 'expression_statement' || type === 'if_statement') && JS_TEST.test(opening())
  }
}

/** The Rust attributes above an item, which the grammar makes its siblings. */
export function attributesOf(node: SyntaxNode): SyntaxNode[] {
  const attributes: SyntaxNode[] = []
  for (let above = node.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (above.type === 'attribute_item') attributes.unshift(above)
    else if (!above.type.endsWith('comment')) break
  }
  return attributes
}

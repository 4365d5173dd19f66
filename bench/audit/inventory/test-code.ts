import type { SyntaxNode, SyntaxTree } from '../../syntax/index.js'

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|__mocks__|(?<!(?:src|lib|pkg|internal|app)\/)spec|e2e|cypress|testdata|[\w.-]+[-_.]tests?)\//i
const TEST_TARGET = /(?:^|\/)\w*[a-z](?:UI)?Tests?\//
// `spec` is also a plain word, as in `src/spec/` and `tool_spec.py`.
const TEST_FILE =
  /(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py|[^/]*(?:[._-]tests?|\.spec|\.cy|e2e-spec|_unittest)\.\w+|[^/]*_spec\.(?:rb|lua|cr|sh|js)|[^/]*\.bats)$/i
const SPEC_NAME = /[_/-]spec[./]/i
const OPENS_SUITE = /^(?:RSpec\.)?describe[ (]/m
const TEST_CLASS = /[a-z0-9](?:Tests?|IT)\.(?:java|kt|scala|cs|swift|php|groovy)$/

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path) || TEST_CLASS.test(path)
}

export function isAllTests(path: string, source: string): boolean {
  const rustTests = path.endsWith('.rs') && /^#!\[cfg\(test\)\]/m.test(source)
  const specTests = SPEC_NAME.test(path) && OPENS_SUITE.test(source)
  return isTestFile(path) || TEST_FOLDER.test(path) || TEST_TARGET.test(path) || rustTests || specTests
}

const RUST_TEST = /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case|bench)\b)/
const JS_TEST = /^(?:if \(import\.meta\.vitest\b|(?:describe|it|test|suite|Deno\.test)(?:\.\w+)*\(\s*['"`[])/

/** Whether this node is test code inside a production file, such as a Rust test module. */
export function isTestNode(node: SyntaxNode, { language, source }: SyntaxTree): boolean {
  const { type } = node
  const opening = (): string => source.slice(node.startIndex, node.startIndex + 80)
  switch (language) {
    case 'rust':
      return type.endsWith('_item') && attributesOf(node).some(({ text }) => RUST_TEST.test(text))
    case 'python':
      // In a production file, `test_connection` is as likely a feature; only a test case's class is sure.
      return type === 'class_definition' && /^class \w+\([\w.]*TestCase\)/.test(opening())
    case 'java':
      return type === 'method_declaration' && /^@(?:Parameterized)?Test\b/.test(opening())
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

import type { Language } from './language.js'

/** `class` covers structs, traits and `impl` blocks; `type` covers interfaces, enums and aliases. */
export type DefinitionKind = 'function' | 'method' | 'class' | 'type' | 'module' | 'variable'

type NodeTypes = Readonly<Record<string, DefinitionKind>>

const javascript: NodeTypes = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_expression: 'function',
  generator_function: 'function',
  arrow_function: 'function',
  method_definition: 'method',
  class_declaration: 'class',
  class: 'class',
  variable_declarator: 'variable',
}

const typescript: NodeTypes = {
  ...javascript,
  abstract_class_declaration: 'class',
  interface_declaration: 'type',
  type_alias_declaration: 'type',
  enum_declaration: 'type',
  internal_module: 'module',
}

/** The node types that define something, in each grammar. */
export const DEFINITION_TYPES: Record<Language, NodeTypes> = {
  javascript,
  typescript,
  tsx: typescript,
  python: { function_definition: 'function', lambda: 'function', class_definition: 'class', assignment: 'variable' },
  go: {
    function_declaration: 'function',
    func_literal: 'function',
    method_declaration: 'method',
    type_spec: 'type',
    type_alias: 'type',
    const_spec: 'variable',
    var_spec: 'variable',
  },
  rust: {
    function_item: 'function',
    closure_expression: 'function',
    macro_definition: 'function',
    struct_item: 'class',
    union_item: 'class',
    trait_item: 'class',
    impl_item: 'class',
    enum_item: 'type',
    type_item: 'type',
    mod_item: 'module',
    const_item: 'variable',
    static_item: 'variable',
  },
  java: {
    method_declaration: 'method',
    constructor_declaration: 'method',
    compact_constructor_declaration: 'method',
    lambda_expression: 'function',
    class_declaration: 'class',
    record_declaration: 'class',
    interface_declaration: 'type',
    enum_declaration: 'type',
    annotation_type_declaration: 'type',
  },
  cpp: {
    function_definition: 'function',
    lambda_expression: 'function',
    class_specifier: 'class',
    struct_specifier: 'class',
    union_specifier: 'class',
    enum_specifier: 'type',
    alias_declaration: 'type',
    type_definition: 'type',
    namespace_definition: 'module',
  },
}

/** Node types that bind a value to a name, with the field that holds the name. */
export const BINDING_FIELDS: Readonly<Record<string, string>> = {
  variable_declarator: 'name',
  assignment_expression: 'left',
  assignment: 'left',
  pair: 'key',
  field_definition: 'property',
  public_field_definition: 'name',
  let_declaration: 'pattern',
  init_declarator: 'declarator',
}

/** Node types that only wrap one definition, such as an `export` statement. */
export const WRAPPER_TYPES: ReadonlySet<string> = new Set([
  'export_statement',
  'ambient_declaration',
  'lexical_declaration',
  'variable_declaration',
  'expression_statement',
  'decorated_definition',
  'template_declaration',
  'type_declaration',
  'const_declaration',
  'var_declaration',
])

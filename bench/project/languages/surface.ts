export interface Parameter {
  name: string
  /** `either` can be passed by position or by keyword. */
  kind: 'positional' | 'either' | 'keyword' | 'rest' | 'keywords'
  /** The default's source, when there is one. */
  default?: string
}

/** A TypeScript type. One that is `other` can be compared only by its text. */
export type TypeShape =
  | { kind: 'atom' | 'reference' | 'other'; text: string }
  | { kind: 'union'; options: TypeShape[] }
  | { kind: 'array'; item: TypeShape; wrapper: string }
  | { kind: 'object'; fields: TypedName[]; bases: TypeShape[] }

export interface TypedName {
  name: string
  optional: boolean
  type: TypeShape | undefined
}

export interface TypedSignature {
  parameters: TypedName[]
  /** Of its type parameters. */
  bounds: TypeShape[]
  returns: TypeShape | undefined
  isOverload: boolean
}

/** What a name stands for, as far as the syntax of one module tells. */
export type Binding =
  | { kind: 'function'; parameters: Parameter[] }
  | { kind: 'class'; members: Map<string, Binding>; bases: string[]; fields?: Parameter[] }
  | { kind: 'typed-function'; signatures: TypedSignature[] }
  | { kind: 'type'; shape: TypeShape }
  /** `isData` is known not to be called. `isIncidental` is an attribute that is set outside the constructor. */
  | { kind: 'value'; literal?: string; isData?: boolean; isIncidental?: boolean }
  /** A whole module, as one object. */
  | { kind: 'namespace' }
  /** A name in another module or, without `from`, in this one. The name `*` is the module itself. */
  | { kind: 'alias'; name: string; from?: string }

export interface ModuleSurface {
  /** Every name that the module binds at its top level. */
  locals: Map<string, Binding>
  /** The names that it offers on purpose. */
  exports: Map<string, Binding>
  /** Modules whose exports it offers too. */
  stars: string[]
  /** It has `__all__`, which overrules its star imports. */
  listed?: boolean
}

export const VALUE: Binding = { kind: 'value' }

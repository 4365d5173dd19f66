export interface Parameter {
  name: string
  /** `either` can be passed by position or by keyword. */
  kind: 'positional' | 'either' | 'keyword' | 'rest' | 'keywords'
  /** The default's source, when there is one. */
  default?: string
}

/** What a name stands for, as far as the syntax of one module tells. */
export type Binding =
  | { kind: 'function'; parameters: Parameter[] }
  | { kind: 'class'; members: Map<string, Binding>; bases: string[] }
  | { kind: 'value' }
  /** A name in another module or, without `from`, in this one. */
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

import type { Classification } from '../result.js'

const MEANINGS: Record<Classification, string> = {
  'BD-COHERENT': 'the code and the requirement agree in both directions.',
  'A-ONLY-DRIFT': 'code written from the requirement differs from the real code, which still reads as the requirement.',
  'B-ONLY-DRIFT': 'the code does something that matters, which the requirement does not say.',
  'BIDIRECTIONAL-DRIFT': 'both directions differ, so the code or the requirement needs to change.',
  'INCONSISTENT-BLIND': 'the runs disagree with each other, which suggests an unclear requirement.',
  UNANNOTATABLE: 'the requirement is a "shall not", and no production code has its tag.',
}

export function classMeaning(name: string | null): string | undefined {
  return Object.entries(MEANINGS).find(([known]) => known === name)?.[1]
}

/** The two directions, and the classes that appear among `names`. */
export function auditTerms(names: readonly (string | null)[]): Record<string, string> {
  return {
    'Direction A': 'a model writes code from the requirement alone.',
    'Direction B': 'a model writes the requirement from the code alone.',
    ...Object.fromEntries(Object.entries(MEANINGS).filter(([name]) => names.includes(name))),
  }
}

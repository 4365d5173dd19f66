import { basename, relative, resolve } from 'node:path'
import { InputError } from '../files/index.js'
import { isInside } from '../workspace/index.js'
import { specsAt } from '../project/index.js'
import { loadSubject, type Subject } from './subject.js'
import { corpusSpecs } from './synthesis/corpus.js'

/** The specs at these paths; with none, the bundled corpus. What lies in an `outputs` folder is no spec. */
export function selectSpecs(paths: readonly string[], outputs: readonly string[] = []): Subject[] {
  if (paths.length === 0) return corpusSpecs().map(({ name }) => loadSubject({ corpus: name }, name))
  const taken = new Set<string>()
  return specsAt(paths, outputs).map((spec) => {
    const name = taken.has(nameOf(spec)) ? relative('.', spec) : nameOf(spec)
    taken.add(name)
    return loadSubject({ spec }, name)
  })
}

export function selectFeature(feature: string, paths: readonly string[], outputs: readonly string[]): Subject {
  // The request would otherwise meet its own criteria.
  const product = specsAt(paths, outputs).filter((path) => resolve(path) !== resolve(feature))
  if (paths.length > 0 && product.length === 0) {
    throw new InputError(`${feature} is the only spec given. Name the product's specs before --feature.`)
  }
  return loadSubject({ feature, product }, nameOf(feature))
}

function nameOf(path: string): string {
  return isInside(resolve('.'), resolve(path)) ? relative('.', path) : basename(path)
}

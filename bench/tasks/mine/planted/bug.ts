import type { TestCase } from '../../../project/index.js'
import { shuffled } from '../../../stats/index.js'
import { groupBy } from '../../../text/index.js'
import { CANNOT_HIDE, NO_EXAMPLE, type Rejection } from '../evidence.js'
import { bugReport, canShow, symptomOf } from './bug-report.js'
import type { PlacedSplice } from './changes.js'
import { COPIED, failuresWith, inTurns, spread, UNNOTICED, type Planting, type Search } from './search.js'
import type { PlacedTest } from './survey.js'
import { wordsIn, type Unit } from './units.js'

interface Fault extends PlacedSplice {
  unit: Unit
  /** Its file and line. */
  place: string
  /** The tests that reach it and could be shown in a report. */
  tests: PlacedTest[]
}

const MOST_TESTS_TRIED = 12
/** For each further fault of a task. */
const MOST_TRIES = 4

/**
 * Every fault of a task breaks the reported case by itself, so that case fails until the last one is fixed.
 * No line is used in two tasks.
 */
export async function* plantBugs(search: Search): AsyncGenerator<Planting | Rejection> {
  const faults = inTurns(spread(search.survey.units, search.seed).map((unit) => faultsOf(unit, search)))
  const used = new Set<string>()
  for (const fault of faults) {
    if (used.has(fault.place)) continue
    const copy = search.survey.copyOf(fault.unit)
    const found = copy
      ? { reason: COPIED, detail: copy }
      : await plantFrom(
          fault,
          faults.filter(({ place }) => !used.has(place)),
          search,
        )
    if ('reason' in found) yield found
    else {
      for (const { place } of found.faults) used.add(place)
      yield found
    }
  }
  for (const unit of search.survey.units)
    if (!search.survey.testsAt(unit, unit).some(canShow)) yield { reason: NO_EXAMPLE, detail: unit.name }
}

function faultsOf(unit: Unit, { survey, seed }: Search): Fault[] {
  const { path, slips } = unit
  const text = survey.texts.get(path) ?? ''
  // The kinds take turns, or most faults would be operators.
  const mixed = inTurns([...groupBy(shuffled(slips, seed + unit.start), ({ kind }) => kind).values()])
  return mixed
    .map((slip) => ({
      ...slip,
      path,
      unit,
      place: `${path}:${text.lastIndexOf('\n', slip.end - 1)}`,
      tests: survey.testsAt(unit, slip).filter(canShow),
    }))
    .filter(({ tests }) => tests.length > 0)
}

async function plantFrom(
  first: Fault,
  free: readonly Fault[],
  search: Search,
): Promise<(Planting & { faults: Fault[] }) | Rejection> {
  const { survey, size, seed } = search
  const names = (test: PlacedTest, { unit }: Fault): boolean => wordsIn(test.example ?? '').has(unit.name)
  const partners = (test: PlacedTest): Fault[] => free.filter(({ tests }) => tests.includes(test))
  const hasRoom = (test: PlacedTest): boolean =>
    size === 1 || new Set(partners(test).map(({ place }) => place)).size >= size
  // A case that reaches the fault from afar says least about where it is.
  const tests = shuffled(first.tests, seed + first.start)
    .toSorted((a, b) => Number(names(a, first)) - Number(names(b, first)))
    .slice(0, MOST_TESTS_TRIED)
    .filter(hasRoom)
  if (tests.length === 0) return { reason: 'no one case shows that many faults' }
  const failures = await failuresWith(search, [first], tests)
  const showing = (cases: readonly TestCase[], test: PlacedTest, faults: readonly Fault[]): TestCase | undefined =>
    cases.find((failure) => {
      const [only, other] = survey.testsOfCase(failure.id)
      return (
        only === test &&
        !other &&
        symptomOf(
          failure,
          test,
          faults.map(({ unit }) => unit),
        ) !== undefined
      )
    })
  const test = tests.find((candidate) => showing(failures, candidate, [first]))
  const id = test && showing(failures, test, [first])?.id
  if (!test || id === undefined)
    return { reason: failures.length > 0 ? 'no failing case makes a fair report' : UNNOTICED }
  // A case that needs another test to run first would seem to catch any further fault.
  if (size > 1 && (await failuresWith(search, [], [test])).length > 0)
    return { reason: 'its case fails when run alone' }
  const faults = [first]
  const untried = new Set(shuffled(partners(test), seed + first.start).filter(({ unit }) => !survey.copyOf(unit)))
  for (let tries = MOST_TRIES * (size - 1); faults.length < size; tries--) {
    const apart = [...untried].filter((next) => faults.every((fault) => isApart(fault, next)))
    const next = apart.find(({ unit }) => faults.every((fault) => fault.unit !== unit)) ?? apart[0]
    if (!next || tries === 0) return { reason: 'no one case shows that many faults' }
    untried.delete(next)
    if (showing(await failuresWith(search, [next], [test]), test, [next])) faults.push(next)
  }
  // Two faults may cancel out, and the whole suite costs too much to learn that from it.
  if (size > 1 && !showing(await failuresWith(search, faults, [test]), test, faults))
    return { reason: 'its faults hide each other' }
  const units = faults.map(({ unit }) => unit)
  return {
    faults,
    units,
    splices: faults,
    caught: [id],
    finish(failed) {
      const failure = failed.find((candidate) => candidate.id === id)
      const symptom = failure && symptomOf(failure, test, units)
      if (symptom === undefined) return { reason: 'no failing case makes a fair report' }
      const unplaced = failed.find((candidate) => survey.testsOfCase(candidate.id).length === 0)
      if (unplaced) return { reason: CANNOT_HIDE, detail: unplaced.id }
      // The request would show all that is checked, so code that treats just that case would pass.
      if (failed.length === 1) return { reason: 'only the reported test catches it' }
      return {
        request: bugReport(test, symptom, size),
        hidden: [...new Set(failed.flatMap((candidate) => survey.testsOfCase(candidate.id)))],
        tags: faults.every((fault) => names(test, fault)) ? ['direct'] : [],
      }
    },
  }
}

function isApart(a: Fault, b: Fault): boolean {
  return a.path !== b.path || (a.place !== b.place && (a.end <= b.start || b.end <= a.start))
}

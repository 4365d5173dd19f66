import type { TrialRecord } from '../../experiment/index.js'
import { intentDetailSchema, type IntentDetail } from '../measure/detail.js'
import { compareText, count, listSome, sortedGroups } from '../../text/index.js'

interface Finding {
  arm: string
  where: string
  all: string[]
}

const NOTES: [applies: (detail: IntentDetail) => boolean | undefined, words: string][] = [
  [
    ({ checks }) => checks?.some(({ evidence }) => evidence === 'exit-code-only'),
    'Some checks are exit-code-only, which is weak evidence, since code under test can exit 0 by itself',
  ],
  [({ thinRequest }) => thinRequest, 'Some requests are flagged as too thin to be fair'],
  [({ modelWritten }) => modelWritten && modelWritten.length > 0, 'Parts of some tasks are model-written'],
  [
    ({ changed, judge }) => changed?.length === 0 && judge && 'lines' in judge && judge.lines.every(({ met }) => met),
    'The judge gave full marks to work that changed nothing, so do not trust intent accuracy',
  ],
]

/** Where the evidence of intent trials is weaker than it looks. */
export function intentNotes(records: readonly TrialRecord[]): string[] {
  const trials = records.flatMap(({ task, arm, detail: given }) => {
    const detail = given && 'request' in given ? intentDetailSchema.safeParse(given).data : undefined
    return detail ? [{ task, arm, detail }] : []
  })
  const weaknesses = NOTES.flatMap(([applies, words]) => {
    const tasks = new Set(trials.filter(({ detail }) => applies(detail)).map(({ task }) => task))
    return tasks.size > 0 ? [`${words}: ${listSome([...tasks])}.`] : []
  })
  /** The arms with a trial of which `pick` gives something: how many such trials, and all that it gives. */
  const byArm = (pick: (detail: IntentDetail, task: string) => string[] | undefined): Finding[] =>
    sortedGroups(trials, ({ arm }) => arm).flatMap(([arm, own]) => {
      const picked = own.map(({ detail, task }) => pick(detail, task) ?? []).filter(({ length }) => length > 0)
      const all = [...new Set(picked.flat())].toSorted(compareText)
      return all.length > 0 ? { arm, where: `${count(picked.length, 'trial')} of ${arm}`, all } : []
    })
  return [
    ...weaknesses,
    ...byArm(({ hiddenLiterals }, task) => hiddenLiterals?.map(() => task)).map(
      ({ where, all }) =>
        `In ${where}, the diff holds literals that only the hidden tests have, so read it: ${listSome(all)}.`,
    ),
    ...byArm(({ refusedHosts }) => refusedHosts).map(
      ({ where, all }) => `The sandbox refused hosts in ${where}: ${listSome(all)}.`,
    ),
    ...byArm(({ notApplied }) => notApplied).map(
      ({ arm, all }) => `Not applied to the agent of ${arm}, which has settings of its own: ${all.join(', ')}.`,
    ),
    ...byArm(({ agentVersion }) => (agentVersion === undefined ? [] : [agentVersion]))
      .filter(({ all }) => all.length > 1)
      .map(({ arm, all }) => `The program of ${arm} ran at several versions: ${listSome(all)}.`),
  ]
}

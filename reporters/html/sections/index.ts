import type { TrialRecord } from '../../../bench/experiment/record.js'
import type { Section } from './section.js'

/** An instrument is known by a key of its records' detail, since users name their suites freely. Each loads on need. */
const sections: [key: string, load: () => Promise<{ section: Section }>][] = [
  ['request', () => import('./intent.js')],
  ['exampleVersion', () => import('./edits.js')],
  ['requirement', () => import('./audit.js')],
  ['tier', () => import('./specs.js')],
  ['deltas', () => import('./simplify.js')],
]

export async function sectionFor(records: readonly TrialRecord[]): Promise<Section | undefined> {
  const found = sections.find(([key]) => records.some(({ detail }) => detail && key in detail))
  return (await found?.[1]())?.section
}

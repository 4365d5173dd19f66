import { pick } from './blueprint.js'
import type { Layout } from './page.js'
import { topics } from './vocabulary.js'
import type { Worded } from './wording.js'

const REMOVED = 'The teleprinter SHALL punch a paper tape for each visitor.'
const STRUCK = 'The lobby kiosk MUST print souvenir postcards.'
const OUT_OF_SCOPE = 'A desktop edition MUST sync over infrared.'
const REASON = 'Auditors must otherwise phone every branch office.'
const QUESTION = 'Should winter pricing apply to island routes?'
const UNDECIDED = 'Marketing should pick a mascot before spring.'

const VISITORS = ['a porter', 'an archivist', 'a florist', 'an apprentice', 'a locksmith', 'a cartographer']
const DEEDS = ['rings the bell', 'waves a lantern', 'lifts the hatch', 'turns the dial', 'pulls the cord']
const SIGNS = ['a green lamp glows', 'no siren sounds', 'the turnstile opens', 'a chime plays twice']
const BULLETS = ['Show trams', 'List ferries', 'Sort wagons', 'Print barges', 'Track sledges', 'Export gondolas']
const STORY_LEVELS = ['MUST', 'SHOULD'] as const
const TRANSLATIONS = [
  (place: number) => `El almacén DEBE guardar el recibo número ${place}.`,
  (place: number) => `系统SHALL保存第${place}号收据。`,
  (place: number) => `Das Lager druckt den Beleg Nummer ${place}.`,
  (place: number) => `网关MUST在${place}秒内拒绝请求。`,
]

/** By its topic and not its place, so that a section keeps its words when another is added. */
const numberOf = (title: string): number => topics.indexOf(title) + 1
const demand = (text: string): Worded => ({ text, level: 'MUST' })

/** A condition and an outcome, which differ from one place to the next. */
function stepsAt(place: number): [when: string, then: string] {
  return [`${pick(VISITORS, place)} ${pick(DEEDS, place)} at gate ${place}`, pick(SIGNS, place)]
}

/** The styles of spec tools and of product documents, each with the lines that it holds but does not demand. */
export const toolLayouts: Record<'openspec' | 'spec-kit' | 'prd' | 'indented' | 'translated', Layout> = {
  openspec: {
    extension: 'md',
    boilerplate: [REMOVED, REASON],
    open(page) {
      page.add('## REMOVED Requirements', '', '### Requirement: Paper tape', REMOVED, '', '## ADDED Requirements', '')
    },
    section(page, { title, requirements }) {
      const number = numberOf(title)
      for (const [index, requirement] of requirements.entries()) {
        const [when, then] = stepsAt(number * 100 + index)
        page.heading(`### Requirement: ${title} ${index + 1}`, title)
        page.flow([requirement])
        page.add(`**Rationale**: ${REASON}`, '', `#### Scenario: Gate ${index + 1}`)
        page.flow([demand(`WHEN ${when} THEN ${then}`)], {
          dress: (text) => text.replace('WHEN', '- **WHEN**').replace(/ THEN.*/, ''),
        })
        page.add(`- **THEN** ${then}`, '')
      }
    },
  },
  'spec-kit': {
    extension: 'md',
    boilerplate: [STRUCK, OUT_OF_SCOPE, REASON],
    open: (page) => page.add('# Feature Specification: Parcels', '', '## Out of Scope', '', `- ${OUT_OF_SCOPE}`, ''),
    section(page, { title, requirements }) {
      const number = numberOf(title)
      const [when, then] = stepsAt(number)
      page.heading(`## User Story ${number} - ${title} (Priority: P${number})`, title)
      page.add(`**Why this priority**: ${REASON}`, '', '**Acceptance Scenarios**:', '')
      page.flow(
        [{ text: `Given a quiet hall, When ${when}, Then ${then}`, level: STORY_LEVELS[number - 1] ?? 'MAY' }],
        {
          prefix: '1. ',
          dress: (text) => text.replace(/Given|When|Then/g, '**$&**'),
        },
      )
      page.add('', '## Edge Cases', '')
      page.flow([{ text: `What happens if ${stepsAt(number + 50)[0]}?`, level: 'SHOULD' }], { prefix: '- ' })
      page.add('', '## Functional Requirements', '', `- ~~**FR-${number}00**~~: ${STRUCK}`)
      for (const [index, requirement] of requirements.entries()) {
        page.flow([requirement], { prefix: `- **FR-${number * 100 + index + 1}**: ` })
      }
      page.add('')
    },
  },
  prd: {
    extension: 'md',
    boilerplate: [QUESTION, UNDECIDED, 'Timetable Data Source'],
    open: (page) => page.add('# PRD', '', '## Open Questions', '', `- ${QUESTION}`, `- ${UNDECIDED}`, ''),
    section(page, { title, requirements, decoys }) {
      const number = numberOf(title)
      page.heading('## Functional Requirements', title)
      page.add(`${number}. **${number % 2 === 0 ? title : 'Timetable Data Source'}**`)
      page.flow([demand(`${pick(BULLETS, number)} on the R&D board`)], {
        prefix: '   - ',
        dress: (text) => text.replace('&', '&amp;'),
      })
      page.add('')
      page.heading(`## ${title}`, title)
      page.flow([...requirements, ...decoys])
      page.add('')
    },
  },
  indented: {
    extension: 'md',
    boilerplate: [],
    open: (page) => page.add('# Parcel service', ''),
    section(page, { title, requirements, codeDecoys }) {
      page.heading(`## ${title}`, title)
      page.flow(requirements, { prefix: '    ', width: 72 })
      page.add('', ...codeDecoys.flatMap((comment) => [`    // ${comment}`, '    demo(widget);', '']))
    },
  },
  translated: {
    extension: 'md',
    boilerplate: [],
    open: (page) => page.add('# Paquetes', '', '## Requirements', ''),
    section(page, { title, requirements }) {
      const number = numberOf(title)
      for (const index of requirements.keys()) {
        page.heading(`### Requirement: ${title} ${index + 1}`, title)
        page.flow([demand(pick(TRANSLATIONS, number + index)(number * 100 + index))])
        page.add('')
      }
    },
  },
}

import type { ProseLayout } from './blueprint.js'
import { Page, type Layout } from './page.js'
import { toolLayouts } from './render-tools.js'
import type { WordedSection } from './wording.js'

const LICENCE = 'IN NO EVENT SHALL THE AUTHORS BE LIABLE FOR ANY CLAIM.'
const KEYWORDS =
  'The key words "MUST", "MUST NOT", "SHALL", "SHOULD" and "MAY" are to be interpreted as described in RFC 2119.'
const STORY = 'As a planner, I want fewer surprises, so that nobody must work on weekends.'
const RFC_BODY = { prefix: '   ', width: 72 }

export const layouts: Record<ProseLayout, Layout> = {
  ...toolLayouts,
  prose: {
    extension: 'txt',
    boilerplate: [],
    open: () => undefined,
    section(page, section) {
      page.heading(section.title, section.title)
      page.flow(interleaved(section), { width: 78 })
      page.add('')
    },
  },
  markdown: {
    extension: 'md',
    boilerplate: [LICENCE],
    open: (page) => page.add('# Parcel service', '', LICENCE, ''),
    section(page, section, number) {
      const dress = (text: string): string => text.replace(/\b(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?/, '**$&**')
      page.heading(`## ${section.title}`, section.title)
      if (number % 2 === 1) page.flow(interleaved(section), { width: 100, dress })
      else for (const sentence of interleaved(section)) page.flow([sentence], { prefix: '- ', width: 80 })
      page.add('', ...fenced(section))
    },
  },
  rfc: {
    extension: 'txt',
    boilerplate: [KEYWORDS],
    open(page) {
      page.add('Request for Comments: 0000', '', 'Conventions', '')
      page.flow([KEYWORDS], RFC_BODY)
      page.add('')
    },
    section(page, section, number) {
      page.heading(`${number}.  ${section.title}`, section.title)
      page.flow(interleaved(section), RFC_BODY)
      page.add('', ...section.codeDecoys.flatMap((comment) => [`      // ${comment}`, '      demo(widget);', '']))
    },
  },
  kiro: {
    extension: 'md',
    boilerplate: [STORY],
    open: (page) => page.add('# Requirements Document', ''),
    section(page, section, number) {
      page.heading(`### Requirement ${number}: ${section.title}`, section.title)
      page.add(`**User Story:** ${STORY}`, '', ...section.decoys, '', '#### Acceptance Criteria', '')
      for (const [index, requirement] of section.requirements.entries()) {
        page.flow([requirement], { prefix: `${index + 1}. `, dress: (text) => text.slice(0, -1) })
      }
      page.add('', ...fenced(section))
    },
  },
  ears: {
    extension: 'md',
    boilerplate: [],
    open: (page) => page.add('# Parcel specs', ''),
    section(page, section) {
      page.heading(`## ${section.title}`, section.title)
      page.add(...section.decoys, '')
      for (const [index, requirement] of section.requirements.entries()) {
        page.flow([requirement], { prefix: `- [ ] **${section.title.toUpperCase()}-${index + 101}**: ` })
      }
      page.add('', ...fenced(section))
    },
  },
}

export function renderProse(layout: ProseLayout, sections: readonly WordedSection[]): Page {
  const page = new Page(layout === 'rfc')
  layouts[layout].open(page)
  sections.forEach((section, index) => layouts[layout].section(page, section, index + 1))
  return page
}

function interleaved({ requirements, decoys }: WordedSection): (WordedSection['requirements'][number] | string)[] {
  const mixed = requirements.flatMap((requirement, index) => [...decoys.slice(index, index + 1), requirement])
  return [...mixed, ...decoys.slice(requirements.length)]
}

function fenced({ codeDecoys }: WordedSection): string[] {
  return codeDecoys.flatMap((comment) => ['```text', comment, '```', ''])
}

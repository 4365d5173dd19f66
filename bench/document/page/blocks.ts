import { trialFragment } from '../address.js'
import type { Block, ListItem, Step, Text } from '../blocks.js'
import type { TrialGrid } from '../trial-grid.js'
import { badge, element, headerRow } from './dom.js'
import { taskGrid } from './grid.js'
import { chartFigure } from './plots.js'

/** What a block knows of the section that it is in. */
interface Surroundings {
  /** Goes on every plot and table, since those get copied out of the page. */
  label: string
  grids: TrialGrid[]
  grid?: TrialGrid
}

export function renderBlocks(blocks: readonly Block[], around: Surroundings): HTMLElement[] {
  return blocks.flatMap((block) => {
    const title = block.kind === 'fold' || block.kind === 'section' || !('title' in block) ? undefined : block.title
    const label = around.label && (block.kind === 'chart' || block.kind === 'table') ? ` (${around.label})` : ''
    return [...(title ? [element('p', { class: 'title' }, [title + label])] : []), renderBlock(block, around)]
  })
}

function renderBlock(block: Block, around: Surroundings): HTMLElement {
  switch (block.kind) {
    case 'section': {
      const { id, title, label, blocks } = block
      const grid = around.grids.find(({ section }) => section === id)
      const heading = element('h2', {}, [title, badge(label)])
      return element('section', { id }, [heading, ...renderBlocks(blocks, { ...around, label, grid })])
    }
    case 'heading':
      return element(`h${block.level ?? 3}`, {}, [block.text])
    case 'text':
      return element('p', {}, inline(block.text))
    case 'fields':
      return element(
        'div',
        {},
        Object.entries(block.fields).map(([name, value]) => element('p', {}, inline([{ strong: name }, `: ${value}`]))),
      )
    case 'quote':
      return element('p', { class: 'caution' }, inline(block.text))
    case 'list':
      return element(block.style === 'numbered' ? 'ol' : 'ul', { class: block.style ?? '' }, block.items.map(listItem))
    case 'grid':
      return element('div', {}, around.grid ? taskGrid(around.grid) : [])
    case 'code':
      return code(block)
    case 'table':
      return table(block, around)
    case 'transcript':
      return transcript(block.steps)
    case 'terms':
      return element(
        'div',
        { class: 'terms' },
        Object.entries(block.terms).map(([term, meaning]) =>
          element('p', {}, [element('dfn', {}, [term]), `: ${meaning}`]),
        ),
      )
    case 'chart':
      return chartFigure(block.chart, block.title)
    case 'fold':
      return element('details', block.open ? { open: '' } : {}, [
        element('summary', {}, [block.title]),
        ...renderBlocks(block.blocks, around),
      ])
    case 'columns':
      return element(
        'div',
        { class: 'columns' },
        block.columns.map((column) => element('div', {}, renderBlocks(column, around))),
      )
  }
}

function inline(text: Text): (string | HTMLElement)[] {
  return [text].flat().map((span) => {
    if (typeof span === 'string') return span
    if ('link' in span) return element('a', { href: trialFragment(span.to) }, [span.link])
    return 'code' in span ? element('code', {}, [span.code]) : element('strong', {}, [span.strong])
  })
}

function listItem(item: ListItem): HTMLElement {
  const { text, under } = typeof item === 'string' || Array.isArray(item) ? { text: item, under: [] } : item
  return element('li', {}, [...inline(text), under.length > 0 && element('ul', {}, under.map(listItem))])
}

function code({ text, language, firstLine, marked }: Extract<Block, { kind: 'code' }>): HTMLElement {
  let inHunk = false
  const diffClass = (line: string): string => {
    if (line.startsWith('diff ')) inHunk = false
    if (line.startsWith('@@')) inHunk = true
    if (!inHunk) return 'file'
    return { '+': 'added', '-': 'removed', '@': 'hunk' }[line.charAt(0)] ?? ''
  }
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => {
      const number = firstLine === undefined ? undefined : firstLine + index
      const style =
        language === 'diff' ? diffClass(line) : number !== undefined && marked?.includes(number) ? 'marked' : ''
      return element('span', { class: style, ...(number !== undefined && { 'data-line': String(number) }) }, [line])
    })
  return element('pre', { tabindex: '0' }, lines)
}

const LONG_STEP = { characters: 400, lines: 10 }

/** One tab stop, however long. A long step shows its start, until it is clicked or the keyboard reaches the transcript. */
function transcript(steps: readonly Step[]): HTMLElement {
  const drawn = steps.map(({ title, kind, text }) => {
    const isLong = text.length > LONG_STEP.characters || text.split('\n').length > LONG_STEP.lines
    const step = element('div', { class: `step ${kind}${isLong ? ' cut' : ''}` }, [
      element('p', { class: 'title' }, [title]),
      element('div', { class: 'said' }, [text]),
    ])
    step.addEventListener('click', () => step.classList.remove('cut'))
    return step
  })
  return element('div', { class: 'transcript', tabindex: '0', role: 'group', 'aria-label': 'Transcript' }, drawn)
}

/** On a phone, a table with more columns than this shows each row as a list. */
const NARROW_COLUMNS = 3

function table({ header, rows, tasks, cards }: Extract<Block, { kind: 'table' }>, { grid }: Surroundings): HTMLElement {
  const cell = (text: string, column: number): HTMLElement =>
    element('td', { 'data-label': header[column] ?? '' }, [
      grid && tasks && column === 0
        ? element('a', { href: trialFragment({ suite: grid.suite, task: text }) }, [text])
        : text,
    ])
  const body = element(
    'tbody',
    {},
    rows.map((row) => element('tr', {}, row.map(String).map(cell))),
  )
  const look = cards ? 'cards' : header.length > NARROW_COLUMNS ? 'wide' : ''
  return element('div', { class: 'scroll' }, [element('table', { class: look }, [headerRow(header), body])])
}

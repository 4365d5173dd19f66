import type { Block } from '../../../bench/document/index.js'
import { button, element, headerRow } from './dom.js'
import { chartFigure } from './plots.js'

export interface Surroundings {
  /** Goes on every plot and table, since those get copied out of the page. */
  label: string
  openTask: (id: string) => void
}

export function renderBlocks(blocks: readonly Block[], around: Surroundings): HTMLElement[] {
  return blocks.flatMap((block) => {
    const title = block.kind === 'fold' || !('title' in block) ? undefined : block.title
    const label = around.label && (block.kind === 'chart' || block.kind === 'table') ? ` (${around.label})` : ''
    return [...(title ? [element('p', { class: 'title' }, [title + label])] : []), renderBlock(block, around)]
  })
}

function renderBlock(block: Block, around: Surroundings): HTMLElement {
  switch (block.kind) {
    case 'heading':
      return element('h3', {}, [block.text])
    case 'text':
      return element('p', {}, [block.text])
    case 'code':
      return code(block)
    case 'table':
      return table(block, around)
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

function code({ text, diff, firstLine, marked }: Extract<Block, { kind: 'code' }>): HTMLElement {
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
      const style = diff ? diffClass(line) : number !== undefined && marked?.includes(number) ? 'marked' : ''
      return element('span', { class: style, ...(number !== undefined && { 'data-line': String(number) }) }, [line])
    })
  return element('pre', { tabindex: '0' }, lines)
}

function table({ header, rows, tasks }: Extract<Block, { kind: 'table' }>, { openTask }: Surroundings): HTMLElement {
  const cell = (text: string, column: number): HTMLElement =>
    element('td', {}, [tasks && column === 0 ? button(text, () => openTask(text), { class: 'link' }) : text])
  const body = element(
    'tbody',
    {},
    rows.map((row) => element('tr', {}, row.map(String).map(cell))),
  )
  return element('div', { class: 'scroll' }, [element('table', {}, [headerRow(header), body])])
}

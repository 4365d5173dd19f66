import type { GridTask, GridTrial, Mark, TrialGrid } from '../trial-grid.js'
import { button, element, headerRow } from './dom.js'

const PAGE = 25
const MOST_MARKS = 40

/** A sign as well as a colour. */
const SIGNS: Record<Mark, string> = { passed: '✓', failed: '✕', errored: '!', skipped: '–' }

export function mark(status: Mark): HTMLElement {
  return element('span', { class: `mark ${status}`, 'aria-hidden': 'true' }, [SIGNS[status]])
}

/** Tasks × arms, a mark for each repeat. */
export function taskGrid(grid: TrialGrid, title: string, open: (task: GridTask) => void): HTMLElement[] {
  const body = element('tbody')
  const filter = element('input', {
    type: 'search',
    placeholder: 'Filter tasks',
    'aria-label': `Filter the tasks of ${title}`,
  })
  let matching = grid.tasks
  const showMore = (): void => {
    body.append(...matching.slice(body.rows.length, body.rows.length + PAGE).map((task) => row(task, open)))
    more.hidden = body.rows.length >= matching.length
    more.textContent = `Show more (${matching.length - body.rows.length} left)`
  }
  const more = button('', showMore)
  filter.addEventListener('input', () => {
    matching = grid.tasks.filter(({ id }) => id.toLowerCase().includes(filter.value.toLowerCase()))
    body.replaceChildren()
    showMore()
  })
  showMore()
  const legend = (['passed', 'failed', 'errored', 'skipped'] as const).map((status) =>
    element('span', {}, [mark(status), ` ${status}`]),
  )
  const order = grid.arms.length > 1 ? 'Tasks where the arms disagree come first.' : 'Tasks with misses come first.'
  const leftOut = grid.tasksLeftOut > 0 ? ` ${grid.tasksLeftOut} more tasks are in results.json.` : ''
  return [
    element('h3', {}, ['Tasks']),
    element('div', { class: 'controls soft' }, [
      `${order} Choose one to see its trials.${leftOut}`,
      ...legend,
      grid.tasks.length > PAGE && filter,
    ]),
    element('div', { class: 'scroll' }, [
      element('table', { class: 'grid' }, [headerRow(['Task', ...grid.arms]), body]),
    ]),
    element('div', { class: 'controls' }, [more]),
  ]
}

function row(task: GridTask, open: (task: GridTask) => void): HTMLElement {
  const name = element('th', { scope: 'row' }, [element('button', { type: 'button', class: 'link' }, [task.id])])
  const made = element('tr', {}, [name, ...task.arms.map(cell)])
  made.addEventListener('click', () => open(task))
  return made
}

function cell(trials: readonly GridTrial[]): HTMLElement {
  const having = (wanted: Mark): number => trials.filter(({ status }) => status === wanted).length
  const measured = having('passed') + having('failed')
  const tally = measured > 0 ? `${having('passed')}/${measured}` : (trials[0]?.status ?? 'not run')
  const marks = trials.slice(0, MOST_MARKS).map(({ status }) => mark(status))
  return element('td', {}, [
    ...marks,
    trials.length > MOST_MARKS && '…',
    element('span', { class: 'soft' }, [` ${tally}`]),
  ])
}

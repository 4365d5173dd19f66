import { trialFragment } from '../address.js'
import type { GridTask, Mark, TrialGrid } from '../trial-grid.js'
import { button, element, headerRow } from './dom.js'
import { ALL, filtersOf, matches, tally, type Filter } from './filters.js'
import { mostTelling, roundsOf, type Round } from './rounds.js'
import { changeView, onView, view } from './view.js'

const PAGE = 25
const MOST_MARKS = 40
const REQUEST_SHOWN = 110

/** A sign as well as a colour. */
const SIGNS: Record<Mark, string> = { passed: '✓', failed: '✕', errored: '!', skipped: '–' }

export function mark(status: Mark): HTMLElement {
  return element('span', { class: `mark ${status}`, 'aria-hidden': 'true' }, [SIGNS[status]])
}

/** Tasks × arms, a mark for each repeat. */
export function taskGrid(grid: TrialGrid): HTMLElement[] {
  const keys = { search: `find.${grid.suite}`, filter: `show.${grid.suite}` }
  const filters = filtersOf(grid)
  const body = element('tbody')
  const status = element('p', { class: 'soft', role: 'status' })
  const search = element('input', {
    type: 'search',
    placeholder: 'Search tasks, requests and reasons',
    'aria-label': `Search the tasks of ${grid.suite}`,
  })
  search.addEventListener('input', () => changeView({ [keys.search]: search.value }))
  const choices = filters.flatMap(({ key, label, keeps }) => {
    const { length } = grid.tasks.filter(keeps)
    const choice = button(`${label} (${length})`, () => changeView({ [keys.filter]: key }), {
      title: grid.misses[key] ?? '',
    })
    return length > 0 ? [{ key, choice }] : []
  })
  let shown: { words: string; filter: Filter; tasks: GridTask[] } | undefined
  const showMore = (): void => {
    const { tasks = [], filter = ALL } = shown ?? {}
    body.append(...tasks.slice(body.rows.length, body.rows.length + PAGE).map((task) => row(task, grid, filter)))
    more.hidden = body.rows.length >= tasks.length
    more.textContent = `Show more (${tasks.length - body.rows.length} left)`
  }
  const more = button('', showMore)
  onView(() => {
    const words = view().get(keys.search) ?? ''
    const filter = filters.find(({ key }) => key === view().get(keys.filter)) ?? ALL
    // Opening a trial leaves the rows alone, so closing it returns to the same place.
    if (shown?.words === words && shown.filter === filter) return
    shown = { words, filter, tasks: grid.tasks.filter((task) => filter.keeps(task) && matches(task, words)) }
    if (search.value !== words) search.value = words
    for (const { key, choice } of choices) choice.setAttribute('aria-pressed', String(key === filter.key))
    status.textContent = describeShown(grid, shown.tasks.length, words, filter)
    body.replaceChildren()
    showMore()
  })
  const legend = (['passed', 'failed', 'errored', 'skipped'] as const).map((each) =>
    element('span', {}, [mark(each), ` ${each}`]),
  )
  const look = grid.arms.length > 2 ? 'grid wide' : 'grid'
  return [
    element('h3', {}, ['Tasks']),
    element('div', { class: 'controls' }, [search, ...choices.map(({ choice }) => choice)]),
    status,
    element('div', { class: 'scroll' }, [element('table', { class: look }, [headerRow(['Task', ...grid.arms]), body])]),
    element('div', { class: 'controls soft legend' }, [more, ...legend]),
  ]
}

function describeShown(
  { arms, tasks, tasksLeftOut, misses }: TrialGrid,
  found: number,
  words: string,
  filter: Filter,
): string {
  const leftOut = tasksLeftOut > 0 ? ` ${tasksLeftOut} more tasks are only in results.json.` : ''
  if (found === 0) {
    const wanted = [words && `"${words}"`, filter !== ALL && `the filter "${filter.label}"`].filter(Boolean)
    return `No task matches${wanted.length > 0 ? ` ${wanted.join(' with ')}` : ''}.${leftOut}`
  }
  const meaning = misses[filter.key] ? ` have a trial that ${misses[filter.key]}` : ''
  if (words !== '' || filter !== ALL) return `${found} of ${tasks.length} tasks${meaning}.${leftOut}`
  return `Tasks ${arms.length > 1 ? 'where the arms disagree' : 'with misses'} come first. Choose a task, or a mark for one repeat.${leftOut}`
}

function row(task: GridTask, { suite, arms }: TrialGrid, { picks }: Filter): HTMLElement {
  const rounds = roundsOf(task)
  const address = (round: Round, arm: number): string =>
    trialFragment({ suite, task: task.id, arm: arms[arm], repeat: round.repeat }) +
    (round.copy > 0 ? `&copy=${round.copy}` : '')
  const pickedIn = ({ trials }: Round): number => trials.findIndex((trial) => trial && picks?.(trial))
  const picked = mostTelling(rounds.filter((round) => pickedIn(round) >= 0))
  const { id, request = '' } = task
  const name = element('th', { scope: 'row' }, [
    element('a', { href: picked ? address(picked, pickedIn(picked)) : trialFragment({ suite, task: id }) }, [id]),
    request !== '' &&
      element('span', { class: 'request' }, [
        request.length > REQUEST_SHOWN ? `${request.slice(0, REQUEST_SHOWN)}…` : request,
      ]),
  ])
  const cells = task.arms.map((trials, arm) => {
    const marks = rounds.slice(0, MOST_MARKS).map((round) => {
      const trial = round.trials[arm]
      if (!trial) return undefined
      const label = `Repeat ${trial.repeat}: ${trial.status}${trial.miss ? `, ${trial.miss}` : ''}`
      const faded = picks && !picks(trial) ? 'faded' : ''
      // The keyboard reaches the repeats through the task, so a row is one tab stop.
      const link = { href: address(round, arm), class: faded, title: label, 'aria-label': label, tabindex: '-1' }
      return element('a', link, [mark(trial.status)])
    })
    const { passed, measured } = tally(trials)
    const sum = measured > 0 ? `${passed}/${measured}` : (trials[0]?.status ?? 'not run')
    return element('td', { 'data-label': arms[arm] ?? '' }, [
      element('span', {}, [
        ...marks,
        rounds.length > MOST_MARKS && '…',
        element('span', { class: 'soft' }, [` ${sum}`]),
      ]),
    ])
  })
  return element('tr', {}, [name, ...cells])
}

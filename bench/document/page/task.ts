import type { Block } from '../blocks.js'
import type { GridTask, GridTrial, TrialGrid } from '../trial-grid.js'
import { badge, button, element } from './dom.js'
import { mark } from './grid.js'
import { mostTelling, roundsOf, type Round } from './rounds.js'
import { lineUp } from './sides.js'
import { changeView, closeTrial, onView, view } from './view.js'

/** A suite's trials, and how its section draws blocks. */
export interface Source {
  grid: TrialGrid
  label: string
  draw: (blocks: readonly Block[]) => HTMLElement[]
}

const NO_ROOM: Block = {
  kind: 'text',
  text: 'This report had no room for these details. They are in results.raw.json and runs/.',
}

/** Whether the reader left a fold open, by its name. It holds for every arm, repeat and task. */
const folds = new Map<string, boolean>()

/** Keeps the dialog on the task that the address names. */
export function showChosenTask(dialog: HTMLDialogElement, sources: readonly Source[]): void {
  let shown: { task: GridTask; update: () => void } | undefined
  dialog.addEventListener('close', () => !dialog.open && view().has('task') && closeTrial())
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close())
  onView(() => {
    const id = view().get('task')
    const source = sources.find(({ grid }) => grid.suite === view().get('suite'))
    const task = source?.grid.tasks.find((each) => each.id === id)
    if (id === null) {
      shown = undefined
      return dialog.close()
    }
    const isNew = !task || shown?.task !== task
    if (isNew) shown = source && task ? { task, update: drawTask(dialog, task, source) } : undefined
    if (shown) shown.update()
    else dialog.replaceChildren(element('div', { class: 'sheet' }, [titleBar(id, ''), element('p', {}, [NOT_HERE])]))
    if (!dialog.open) dialog.showModal()
    if (isNew) dialog.scrollTop = 0
  })
}

const NOT_HERE = 'This report does not hold that task. The link may be to another run.'

function titleBar(title: string, label: string): HTMLElement {
  const bar = element('div', { class: 'top' }, [
    element('h2', { id: 'task-title' }, [title, badge(label)]),
    button('Close', () => bar.closest('dialog')?.close()),
  ])
  return bar
}

/** Draws a task's arms side by side, and returns what brings it to the address's repeat and arm. */
function drawTask(dialog: HTMLDialogElement, task: GridTask, { grid, label, draw }: Source): () => void {
  const rounds = roundsOf(task)
  const repeats = rounds.map(repeatButton)
  const headings = grid.arms.map((arm) => button('', () => changeView({ arm }), { class: 'side' }))
  const rows = element('div')
  const top = titleBar(task.id, label)
  const controls = element('div', { class: 'pinned' }, [
    rounds.length > 1 && element('div', { class: 'controls repeats' }, ['Repeat', ...repeats]),
    element('div', { class: 'sides arms' }, headings),
  ])
  const sheet = element('div', { class: 'sheet', style: `--arms: ${grid.arms.length}` }, [
    top,
    ...draw(task.intro ?? []),
    controls,
    rows,
  ])
  dialog.replaceChildren(sheet)
  new ResizeObserver(() => (controls.style.top = `${top.offsetHeight}px`)).observe(top)
  let drawn: Round | undefined
  return () => {
    const chosen = view()
    const round =
      rounds.find(
        ({ repeat, copy }) => String(repeat) === chosen.get('repeat') && copy === Number(chosen.get('copy')),
      ) ?? mostTelling(rounds)
    if (round !== drawn) {
      const trials = (drawn = round)?.trials ?? []
      rows.replaceChildren(...sideBySide(trials, draw))
      for (const [index, choice] of repeats.entries())
        choice.setAttribute('aria-pressed', String(rounds[index] === round))
    }
    const named = grid.arms.indexOf(chosen.get('arm') ?? '')
    const arm = named >= 0 ? named : Math.max(0, round?.trials.findIndex((trial) => trial?.status !== 'passed') ?? 0)
    for (const [index, heading] of headings.entries()) {
      heading.replaceChildren(...armHeading(grid.arms[index] ?? '', round?.trials[index]))
      heading.setAttribute('aria-current', String(index === arm))
    }
    // A phone has room for one arm.
    for (const row of rows.children)
      [...row.children].forEach((cell, index) => cell.classList.toggle('chosen', index === arm))
  }
}

function repeatButton({ repeat, copy, trials }: Round): HTMLElement {
  const results = trials.map((trial) => trial?.status ?? 'not run').join(', ')
  const choose = (): void => changeView({ repeat: String(repeat), copy: copy > 0 ? String(copy) : '' })
  const made = button(`${repeat} `, choose, { 'aria-label': `Repeat ${repeat}: ${results}` })
  made.append(...trials.map((trial) => mark(trial?.status ?? 'skipped')))
  return made
}

function armHeading(arm: string, trial: GridTrial | undefined): HTMLElement[] {
  return [
    element('strong', {}, [arm]),
    element('span', {}, [trial && mark(trial.status), ` ${trial?.miss ?? trial?.status ?? 'not run'}`]),
  ]
}

function sideBySide(trials: Round['trials'], draw: Source['draw']): HTMLElement[] {
  return lineUp(trials.map((trial) => (trial ? (trial.blocks ?? [NO_ROOM]) : []))).map(({ name, blocks }) => {
    const cells = blocks.map((block) => element('div', { class: 'side' }, block ? draw([block]) : []))
    const row = element('div', { class: 'sides' }, cells)
    const own = [...row.querySelectorAll<HTMLDetailsElement>('.side > details')]
    for (const fold of own) {
      fold.open = folds.get(name) ?? fold.open
      fold.querySelector('summary')?.addEventListener('click', (event) => {
        event.preventDefault()
        const open = !fold.open
        folds.set(name, open)
        for (const each of own) each.open = open
      })
    }
    return row
  })
}

import type { Block } from '../blocks.js'
import type { GridTask, GridTrial } from '../trial-grid.js'
import { badge, button, element } from './dom.js'
import { mark } from './grid.js'

type Draw = (blocks: readonly Block[]) => HTMLElement[]

/** Shows a task's arms side by side, one repeat at a time. */
export function openTask(task: GridTask, arms: readonly string[], label: string, draw: Draw): void {
  const dialog = document.querySelector('dialog')
  if (!dialog) return
  const rounds = roundsOf(task)
  const sides = element('div', { class: 'columns' })
  const show = (chosen: number): void => {
    sides.replaceChildren(...arms.map((arm, index) => side(arm, rounds[chosen]?.trials[index], draw)))
    for (const [index, choice] of choices.entries()) choice.setAttribute('aria-pressed', String(index === chosen))
  }
  const choices = rounds.map(({ repeat }, index) =>
    button(String(repeat), () => show(index), { 'aria-label': `Repeat ${repeat}` }),
  )
  const disagreeing = rounds.findIndex(({ trials }) => new Set(trials.map((trial) => trial?.status)).size > 1)
  show(Math.max(0, disagreeing))
  dialog.replaceChildren(
    element('div', { class: 'top' }, [
      element('h2', { id: 'task-title' }, [task.id, badge(label)]),
      button('Close', () => dialog.close()),
    ]),
    ...draw(task.intro ?? []),
    element('div', { class: 'controls' }, rounds.length > 1 ? ['Repeat', ...choices] : []),
    sides,
  )
  dialog.showModal()
  dialog.scrollTop = 0
}

interface Round {
  repeat: number
  /** By arm. */
  trials: (GridTrial | undefined)[]
}

/** Merged runs may hold a repeat more than once, and each gets a round of its own. */
function roundsOf({ arms }: GridTask): Round[] {
  const rounds = new Map<string, Round>()
  for (const [arm, trials] of arms.entries()) {
    let copy = 0
    for (const [index, trial] of trials.entries()) {
      copy = trials[index - 1]?.repeat === trial.repeat ? copy + 1 : 0
      const key = `${trial.repeat} ${copy}`
      const round = rounds.get(key) ?? { repeat: trial.repeat, trials: arms.map(() => undefined) }
      round.trials[arm] = trial
      rounds.set(key, round)
    }
  }
  return [...rounds.values()].toSorted((a, b) => a.repeat - b.repeat)
}

function side(arm: string, trial: GridTrial | undefined, draw: Draw): HTMLElement {
  const heading = element('h3', {}, [trial && mark(trial.status), ` ${arm}: ${trial?.status ?? 'not run'}`])
  const noRoom = {
    kind: 'text',
    text: 'This report had no room for these details. They are in results.raw.json and runs/.',
  } as const
  return element('div', {}, [heading, ...(trial ? draw(trial.blocks ?? [noRoom]) : [])])
}

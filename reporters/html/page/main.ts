import type { SuiteView, TaskView } from '../../../bench/document/index.js'
import { renderBlocks, type Surroundings } from './blocks.js'
import { badge, element } from './dom.js'
import { taskGrid } from './grid.js'
import { openTask } from './task.js'

const suites: SuiteView[] = JSON.parse(document.getElementById('data')?.textContent ?? '[]')
const dialog = document.querySelector('dialog')

function suiteSection(suite: SuiteView, index: number): HTMLElement {
  const open = (task: TaskView | undefined): void => {
    if (dialog && task) openTask(dialog, suite, task, around)
  }
  const around: Surroundings = {
    label: suite.label,
    openTask: (id) => open(suite.tasks.find((task) => task.id === id)),
  }
  return element('section', { id: `suite-${index}` }, [
    element('h2', {}, [suite.name, badge(suite.label)]),
    ...renderBlocks(suite.before, around),
    ...taskGrid(suite, open),
    ...renderBlocks(suite.after, around),
  ])
}

document.querySelector('main')?.append(...suites.map(suiteSection))

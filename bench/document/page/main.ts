import type { Block } from '../blocks.js'
import type { TrialGrid } from '../trial-grid.js'
import { renderBlocks } from './blocks.js'
import { showChosenTask, type Source } from './task.js'
import { followLinks } from './view.js'

const { blocks, grids }: { blocks: Block[]; grids: TrialGrid[] } = JSON.parse(
  document.getElementById('data')?.textContent ?? '',
)

const sources = grids.map((grid): Source => {
  const section = blocks.find((block) => block.kind === 'section' && block.id === grid.section)
  const label = section?.kind === 'section' ? section.label : ''
  return { grid, label, draw: (own) => renderBlocks(own, { label, grids, grid }) }
})

const dialog = document.querySelector('dialog')
document.querySelector('main')?.append(...renderBlocks(blocks, { label: '', grids }))
if (dialog) showChosenTask(dialog, sources)
followLinks()

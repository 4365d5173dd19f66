import type { Block } from '../blocks.js'
import type { TrialGrid } from '../trial-grid.js'
import { renderBlocks } from './blocks.js'

const { blocks, grids }: { blocks: Block[]; grids: TrialGrid[] } = JSON.parse(
  document.getElementById('data')?.textContent ?? '',
)

document.querySelector('main')?.append(...renderBlocks(blocks, { title: '', label: '', grids }))

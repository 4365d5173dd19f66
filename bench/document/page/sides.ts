import type { Block } from '../blocks.js'

/** Titles without their counts: "Trajectory (12 steps)" lines up with "Trajectory (40 steps)". */
function nameOf(block: Block): string {
  return ('title' in block ? block.title?.replace(/ \(.*\)$/, '') : undefined) ?? block.kind
}

/** Puts the arms' blocks in rows by name. Each arm keeps its order, and has a gap where it lacks a block. */
export function lineUp(sides: readonly (readonly Block[])[]): { name: string; blocks: (Block | undefined)[] }[] {
  const rows: ReturnType<typeof lineUp> = []
  for (const [side, blocks] of sides.entries()) {
    let next = 0
    for (const block of blocks) {
      const name = nameOf(block)
      const found = rows.findIndex((row, index) => index >= next && row.name === name)
      if (found < 0) rows.splice(next, 0, { name, blocks: sides.map(() => undefined) })
      else next = found
      rows[next++]?.blocks.splice(side, 1, block)
    }
  }
  return rows
}

import type { OfferedChecklist, OfferedItem } from './checklist.js'

export interface Listed {
  /** The spec's path within its folder. */
  name: string
  checklist: OfferedChecklist
}

/** The checklists of a folder as one. Each entry names its file, which also opens its id: two specs can share a sentence. */
export function joinChecklists(listed: readonly Listed[]): OfferedChecklist {
  const entriesOf = (key: 'requirements' | 'items'): OfferedItem[] =>
    listed.flatMap(({ name, checklist }) => (checklist[key] ?? []).map((entry) => inFile(entry, name)))
  const hasRequirements = listed.every(({ checklist }) => checklist.requirements !== undefined)
  return {
    schemaVersion: 1,
    files: listed.map(({ name }) => name),
    ...(hasRequirements && { requirements: entriesOf('requirements') }),
    items: entriesOf('items'),
  }
}

function inFile(entry: OfferedItem, file: string): OfferedItem {
  const { id, requirement_id: requirement } = entry
  return {
    ...entry,
    ...(id !== undefined && id !== null && { id: `${file}#${id}` }),
    ...(typeof requirement === 'string' && { requirement_id: `${file}#${requirement}` }),
    file,
  }
}

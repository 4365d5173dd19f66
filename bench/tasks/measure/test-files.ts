import { testFilesAcross, treeInFolder, type IsTest, type ProjectTree } from '../../project/index.js'
import type { Template } from '../../workspace/index.js'
import type { Workbench } from '../workbench.js'

/** Trials that share a template share what was learnt from its files. */
const originals = new WeakMap<Template, ProjectTree>()

/** Which files of an agent's copy are tests. The template, which no agent can edit, decides for all that it has. */
export function testFilesOfCopy({ template, copy }: Workbench, changed: readonly string[]): IsTest {
  const original = originals.get(template) ?? treeInFolder(template.root, template.files)
  originals.set(template, original)
  return testFilesAcross(original, treeInFolder(copy.root, [...new Set([...template.files, ...changed])]))
}

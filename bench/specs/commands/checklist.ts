import { basename, join, relative } from 'node:path'
import { checklistBlocks, renderAgreement, renderChecklist, renderFigures } from '../report/checklist.js'
import { Fault, kindOf, readJson } from '../../files/index.js'
import type { OfferedChecklist } from '../checklist.js'
import { buildChecklist } from '../engine/build.js'
import { joinChecklists, type Listed } from '../joined.js'
import { compareWithList, requirementListSchema } from '../evaluator/listed.js'
import { readSpec, specsAt, type Spec } from '../../project/index.js'
import { examples, positiveNumber, print, printJson, tell, type DefineCommand } from '../../terminal/index.js'

export const define: DefineCommand = (command) => {
  command
    .argument('<SPEC>', 'a folder, or a file: Markdown, reST, RFC-style text, or the DSL in JSON or YAML')
    .option('--json', 'print {requirements, items}')
    .option(
      '--out <DIR>',
      'also evaluate it, and write the checklist, quality, coverage, sufficiency and manifest files',
    )
    .option('--engine <COMMAND>', "your own engine: it gets the spec's path last, and prints checklist JSON")
    .option('--timeout <SECONDS>', 'for the engine (default: 60)', positiveNumber)
    .option('--against <FILE>', 'print recall and precision against a JSON list of texts, in place of the checklist')
    .addHelpText(
      'after',
      examples(
        'intentbench checklist docs/spec.md',
        'intentbench checklist openspec',
        'intentbench checklist rfc9002.txt --json --out checklist',
      ),
    )
    .action(async (path, { json, out, engine, timeout, against }) => {
      const list =
        against === undefined ? undefined : readJson(against, requirementListSchema, { what: 'requirement list' })
      const isFolder = kindOf(path) === 'folder'
      const made: Listed[] = []
      for (const file of specsAt([path], out === undefined ? [] : [out])) {
        const spec = readSpec(file)
        const name = isFolder ? relative(path, file) : basename(file)
        const checklist = engine === undefined ? buildChecklist(spec) : await checklistFrom(engine, spec, timeout)
        if (checklist.items.length === 0) tell(`${file}: no requirement was found.`)
        if (out !== undefined) await writeEvaluation(isFolder ? join(out, name) : out, spec, checklist, engine)
        made.push({ name, checklist })
      }
      const checklist = isFolder ? joinChecklists(made) : (made[0]?.checklist ?? { items: [] })
      if (list) {
        const agreement = compareWithList(
          (checklist.requirements ?? checklist.items).map(({ text }) => text),
          list,
        )
        return json ? printJson(agreement) : print(renderAgreement(agreement))
      }
      return json ? printJson(checklist) : print(made.map((one) => renderChecklist(one.name, one.checklist)).join('\n'))
    })
}

// The plain command loads neither the process runner nor the evaluator.

async function checklistFrom(command: string, spec: Spec, timeout: number | undefined): Promise<OfferedChecklist> {
  const { engineFor } = await import('../runner.js')
  const { checklist, problem } = await engineFor(command, { timeout }).run(spec)
  if (problem !== undefined) throw new Fault('task', `${spec.name}: ${problem}`)
  return checklist
}

async function writeEvaluation(out: string, spec: Spec, checklist: OfferedChecklist, command?: string): Promise<void> {
  const { writeChecklistFiles } = await import('../artifacts.js')
  const blocks = checklistBlocks(basename(spec.name), checklist)
  tell(`${renderFigures(writeChecklistFiles(out, { spec, command, checklist, blocks }))} Wrote ${out}.`)
}

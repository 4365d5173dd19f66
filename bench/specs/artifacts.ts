import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { markdownOf, pageOf, type Block } from '../document/index.js'
import { jsonText, packageVersion, readJson, readText } from '../files/index.js'
import { sha256 } from '../text/index.js'
import type { OfferedChecklist } from './checklist.js'
import { evaluate, figuresOf, type Evaluation } from './evaluator/evaluate.js'
import { writeOwnFiles, type Files } from './files.js'
import type { Spec } from '../project/index.js'
import { referenceFor } from './subject.js'

const MANIFEST = 'manifest.json'
const manifestSchema = z.object({ intentbench: z.string(), files: z.record(z.string(), z.string()) })

interface Made {
  spec: Spec
  /** Undefined for the built-in engine. */
  command: string | undefined
  checklist: OfferedChecklist
  blocks: Block[]
}

/** Evaluates a checklist, and writes the files of `checklist --out`. */
export function writeChecklistFiles(out: string, made: Made): Evaluation {
  const evaluation = evaluate(made.checklist, referenceFor(made.spec))
  writeOwnFiles(out, checklistFiles(made, evaluation), isInManifest)
  return evaluation
}

/** The manifest of an earlier checklist vouches for itself, and for each file that is still as it was written. */
function isInManifest(path: string): boolean {
  const options = { what: 'checklist file', maxBytes: Infinity }
  const { files } = readJson(join(dirname(path), MANIFEST), manifestSchema, options)
  return basename(path) === MANIFEST || files[basename(path)] === sha256(readText(path, options))
}

/** They hold no time and no machine's path, so the same spec gives the same bytes. */
function checklistFiles({ spec, command, checklist, blocks }: Made, evaluation: Evaluation): Files {
  const { reference, items, gates, claimed_sufficient, quality_ratio, coverage, passed_over } = evaluation
  const requirements = evaluation.requirements.map((requirement) => ({
    ...requirement,
    items: requirement.items.map((place) => items[place]?.id ?? place),
  }))
  const uncovered_units = requirements.filter(({ state }) => state === 'UNBOUND').map(({ ptr }) => ptr)
  const files = {
    'checklist.json': jsonText(checklist),
    'checklist.md': markdownOf(blocks),
    'checklist.html': pageOf(blocks),
    'checklist_quality.json': versioned({ quality_ratio, items }),
    'spec_coverage.json': versioned({ reference, coverage, uncovered_units, passed_over, requirements }),
    'checklist_sufficiency.json': versioned({ ...figuresOf(evaluation), reference, claimed_sufficient, gates }),
  }
  const manifest = versioned({
    intentbench: packageVersion,
    engine: command ?? 'builtin',
    spec: { name: basename(spec.name), sha256: sha256(spec.text) },
    files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, sha256(text)])),
  })
  return { ...files, [MANIFEST]: manifest }
}

function versioned(content: object): string {
  return jsonText({ schemaVersion: 1, ...content })
}

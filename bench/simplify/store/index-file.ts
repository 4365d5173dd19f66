import { z } from 'zod'
import { jsonText } from '../../files/index.js'
import { compareText, sha256 } from '../../text/index.js'
import { versionSchema } from '../profile.js'

export const INDEX = 'artifacts.json'
export const MANIFEST = 'manifest.json'

export const manifestSchema = z.strictObject({
  schema_version: versionSchema,
  kind: z.enum(['evaluation', 'experiment']),
  state: z.enum(['running', 'finalized']),
})
export type Manifest = z.infer<typeof manifestSchema>

const entrySchema = z.strictObject({ path: z.string(), bytes: z.int(), sha256: z.string() })
export type IndexedArtifact = z.infer<typeof entrySchema>

export const indexSchema = z.strictObject({ schema_version: versionSchema, artifacts: z.array(entrySchema) })

export function entryFor(path: string, content: Buffer): IndexedArtifact {
  return { path, bytes: content.length, sha256: sha256(content) }
}

/** There is one text for a set of files, so the index can be checked to the byte as well. */
export function indexText(entries: readonly IndexedArtifact[]): string {
  const artifacts = entries.toSorted((a, b) => compareText(a.path, b.path))
  return jsonText({ schema_version: 1, artifacts })
}

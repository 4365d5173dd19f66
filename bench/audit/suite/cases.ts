import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { packagePath, readYaml } from '../../files/index.js'
import { readInventory } from '../inventory/inventory.js'
import { BLANK_REPLIES, repliesSchema, type Replies } from '../mock.js'
import { auditSchema, classes } from '../result.js'

/** A small project whose requirements are the fixtures. */
export const FIXTURE_PROJECT: string = packagePath('fixtures', 'audit', 'project')

const expectations = [...classes, 'coverage-gap'] as const

const caseSchema = z.strictObject({
  version: z.literal(1),
  requirement: z.string(),
  about: z.string(),
  stress: z.boolean().default(false),
  expect: z.strictObject({
    class: z.enum(expectations),
    subcategory: auditSchema.shape.subcategory.optional(),
    regions: z.int().optional(),
    /** Text that one of the audit's notes must hold. */
    note: z.string().optional(),
  }),
  /** Words of the requirement as they stood when the code was written. The fixture then gets that history. */
  edited: z.strictObject({ from: z.string(), to: z.string() }).optional(),
  mock: repliesSchema.default(BLANK_REPLIES),
})
export type FixtureCase = z.infer<typeof caseSchema> & { id: string }

/** Every YAML file of a bundled folder, with its name as its id. */
export function readFixtures<Fixture>(folder: string, schema: z.ZodType<Fixture>): (Fixture & { id: string })[] {
  const path = packagePath('fixtures', 'audit', folder)
  return readdirSync(path)
    .toSorted()
    .map((name) => ({
      ...readYaml(join(path, name), schema, { what: 'audit fixture' }),
      id: name.replace(/\.yaml$/, ''),
    }))
}

export function loadCases(): FixtureCase[] {
  return readFixtures('cases', caseSchema)
}

/** Returns the mock's replies for a requirement: the script of a bundled fixture, else replies that claim nothing. */
export async function bundledReplies(): Promise<(text: string) => Replies> {
  const cases = loadCases()
  const { requirements } = await readInventory(FIXTURE_PROJECT)
  return (text) => {
    const id = requirements.find((requirement) => requirement.text === text)?.id
    return cases.find(({ requirement }) => requirement === id)?.mock ?? BLANK_REPLIES
  }
}

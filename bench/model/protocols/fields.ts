import { z } from 'zod'
import type { ToolSpec } from '../chat.js'

// Bodies come from many programs and providers, so a field of an unexpected shape reads as absent.

export const label = z.string().optional().catch(undefined)
export const amount = z.number().min(0).optional().catch(undefined)

export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined)
}

/** The items that have this shape. */
export function listOf<Item>(schema: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined))
}

/** A text, or a list of parts of which some have one. */
export const content = z.union([z.string(), z.array(maybe(z.object({ text: label }))).transform(joinTexts)]).catch('')

export function joinTexts(parts: readonly ({ text?: string | undefined } | undefined)[]): string {
  return parts.flatMap((part) => part?.text ?? []).join('\n')
}

export const toolFields = { name: label, description: label, parameters: maybe(z.record(z.string(), z.unknown())) }

export function toolSpec({ name = 'unnamed', description = '', parameters = {} }: Partial<ToolSpec>): ToolSpec {
  return { name, description, parameters }
}

import { z } from 'zod'
import type { Shape } from '../../differential/index.js'
import { boundedText } from '../../model/index.js'

const MOST_PARAMETERS = 12
const MOST_VALUES = 12

const typeSchema = z.enum(['string', 'integer', 'number', 'boolean', 'null', 'array', 'object'])

// As with texts, these bounds guide an endpoint that enforces schemas; a reply beyond them is still good.
const scalars = { items: { type: ['string', 'number', 'boolean', 'null'], maxLength: 80 }, maxItems: MOST_VALUES }
const sizeSchema = z.int().min(0).meta({ maximum: 9999 }).optional()

/**
 * The part of JSON Schema that describes a parameter. Keys are in their usual order, since an endpoint may force the
 * model to write them in this order.
 */
const shapeSchema = z.object({
  type: z.union([typeSchema, z.array(typeSchema).min(1).max(3)]).optional(),
  nullable: z.boolean().optional(),
  enum: z.array(z.unknown()).min(1).meta(scalars).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  minLength: sizeSchema,
  maxLength: sizeSchema,
  get items() {
    return shapeSchema.optional()
  },
  minItems: sizeSchema,
  maxItems: sizeSchema,
  get properties() {
    return z.record(z.string(), shapeSchema).optional()
  },
  required: z.array(boundedText(80)).meta({ maxItems: 30 }).optional(),
  examples: z.array(z.unknown()).meta(scalars).optional(),
  get anyOf() {
    return z.array(shapeSchema).min(1).meta({ maxItems: 6 }).optional()
  },
})

const obstacleSchema = z.enum(['none', 'arguments-are-not-json', 'needs-outside-state', 'only-side-effects'])

export const OBSTACLES: Record<z.infer<typeof obstacleSchema>, string | null> = {
  none: null,
  'arguments-are-not-json': 'the model judged that its arguments cannot be written as JSON',
  'needs-outside-state': 'the model judged that it needs the network, files, the clock or other outside state',
  'only-side-effects': 'the model judged that its work does not show in what it returns',
}

interface Adaptation {
  target: string
  obstacle: z.infer<typeof obstacleSchema>
  parameters: Shape[]
  adapters: string[]
}

/** The reply that sets up a differential test. */
export function adaptationSchema(targets: readonly string[], runs: number): z.ZodType<Adaptation> {
  return z.object({
    target: z.enum(targets),
    obstacle: obstacleSchema,
    parameters: z.array(shapeSchema).max(MOST_PARAMETERS),
    adapters: z.array(boundedText(800)).length(runs),
  })
}

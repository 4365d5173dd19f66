import { z } from 'zod'

/** A zod schema as a model is shown it. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    // zod bounds every integer. The bounds cost tokens in each request, and small models copy them as values.
    override: ({ jsonSchema }) => {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
    },
  })
  return described
}

/** An endpoint that enforces schemas stops a model that loops at this length. A longer text from any other is still good. */
export function boundedText(maxLength: number): z.ZodString {
  return z.string().meta({ maxLength })
}

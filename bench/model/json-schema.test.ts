import { expect, test } from 'vitest'
import { z } from 'zod'
import { jsonSchemaOf } from './json-schema.js'

test('an integer shows only the bounds that it was given', () => {
  const schema = z.object({ any: z.int(), lines: z.array(z.int().min(1)), stars: z.int().max(5).nullable() })
  expect(jsonSchemaOf(schema)).toEqual({
    type: 'object',
    required: ['any', 'lines', 'stars'],
    properties: {
      any: { type: 'integer' },
      lines: { type: 'array', items: { type: 'integer', minimum: 1 } },
      stars: { anyOf: [{ type: 'integer', maximum: 5 }, { type: 'null' }] },
    },
  })
})

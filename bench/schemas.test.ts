import { expect, test } from 'vitest'
import { z } from 'zod'
import { resultsSchema } from './experiment/analysis/results.js'
import { rawResultsSchema } from './experiment/store/raw.js'
import { packagePath } from './files/package.js'
import { taskFileSchema } from './tasks/format/format.js'

// After a change to a format, `npx vitest run bench/schemas.test.ts --update` writes these again.
test.each([
  ['task', taskFileSchema],
  ['results', resultsSchema],
  ['results.raw', rawResultsSchema],
])('schemas/%s.schema.json is what its zod schema gives', async (name, schema) => {
  const text = `${JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), null, 2)}\n`
  await expect(text).toMatchFileSnapshot(packagePath('schemas', `${name}.schema.json`))
})

import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { InputError, StorageError } from '../../files/errors.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { ArtifactFolder } from './store.js'
import { verifyFolder } from './verify.js'

const FILES = [
  'evaluations.json',
  'raw/output.log',
  'report.json',
  'summary.md',
  'summary.html',
  'manifest.json',
  'artifacts.json',
]

function started() {
  const folder = scratchFolder()
  const store = new ArtifactFolder(folder, 'experiment')
  store.writeJson('evaluations.json', {})
  store.write('raw/output.log', 'ok')
  return { folder, store }
}

test('a folder verifies only once it is finalized, and not with any byte altered or any file gone', () => {
  const { folder, store } = started()
  expect(verifyFolder(folder).state).toBe('incomplete')
  store.finalize({}, [{ kind: 'text', text: 'summary' }])
  for (const path of FILES.map((name) => join(folder, name))) {
    const bytes = readFileSync(path)
    for (const altered of [
      Buffer.concat([bytes, Buffer.from(' ')]),
      bytes.map((byte, at) => (at === 1 ? byte ^ 1 : byte)),
    ]) {
      writeFileSync(path, altered)
      expect(verifyFolder(folder).state).toBe('incomplete')
    }
    rmSync(path)
    expect(verifyFolder(folder).state).toBe('incomplete')
    writeFileSync(path, bytes)
  }
  expect(verifyFolder(folder).state).toBe('experiment')
})

test.each(FILES.slice(2))('a run that stops while writing %s does not verify', (name) => {
  const { folder, store } = started()
  const running = readFileSync(join(folder, 'manifest.json'))
  rmSync(join(folder, name), { force: true })
  writeFiles(folder, { [`${name}/in-the-way`]: '' })
  expect(() => store.finalize({}, [{ kind: 'text', text: 'summary' }])).toThrow(StorageError)
  rmSync(join(folder, name), { recursive: true })
  if (name === 'manifest.json') writeFiles(folder, { [name]: running })
  expect(verifyFolder(folder).state).toBe('incomplete')
})

test('a used folder is refused', () => {
  expect(() => new ArtifactFolder(started().folder, 'evaluation')).toThrow(InputError)
})

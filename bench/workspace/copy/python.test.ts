import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { makeScratch, prepareTemplate, whyNoSandbox } from '../index.js'

const hasPython = spawnSync('python3', ['-m', 'venv', '-h']).status === 0
const modes = (await whyNoSandbox()) === undefined ? ['off', 'require'] : ['off']

/** As setuptools writes it, in short. */
const finder = (path) => `import importlib.util, os, sys
MAPPING = {"geo": "${path}"}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        file = MAPPING.get(name, "") + "/__init__.py"
        return importlib.util.spec_from_file_location(name, file) if os.path.exists(file) else None
sys.meta_path.append(Finder)
`

let blank: string | undefined

/** A virtual environment with these files installed. */
function environmentWith(files) {
  if (!blank) spawnSync('python3', ['-m', 'venv', '--without-pip', (blank = makeScratch('test'))])
  const environment = scratchFolder()
  cpSync(blank, environment, { recursive: true, verbatimSymlinks: true })
  writeFiles(`${environment}/lib/${readdirSync(`${environment}/lib`)[0]}/site-packages`, files)
  return environment
}

describe.skipIf(!hasPython).each(modes)('with the sandbox %s, Python imports the copy', (sandbox) => {
  test.each([
    ['a .pth file', 'code/geo', (folder) => ({ 'geo.pth': `${folder}/code\n` })],
    [
      'a finder',
      'code/impl',
      (folder) => ({ 'geo.pth': 'import __editable__geo\n', '__editable__geo.py': finder(`${folder}/code/impl`) }),
    ],
    ['an installed release', 'src/geo', () => ({ 'geo/__init__.py': 'WHERE = "release"' })],
  ])('in spite of %s', async (_, place, installed) => {
    const folder = scratchFolder({ 'pyproject.toml': '', [`${place}/__init__.py`]: 'WHERE = "original"' })
    const template = await prepareTemplate({ source: { folder, omit: ['checks'] }, history: false })
    writeFiles(folder, { 'checks/check.py': 'import helper, geo; print(geo.WHERE)', 'checks/helper.py': '' })
    const environment = environmentWith(installed(folder))
    const copy = await template.copy({ sandbox })
    copy.write(`${place}/__init__.py`, 'WHERE = "copy"')
    const { output } = await copy.run([`${environment}/bin/python3`, `${folder}/checks/check.py`], {
      readOnly: [environment, `${folder}/checks`],
      timeoutMs: 60_000,
    })
    expect(output).toBe('copy\n')
  })
})

import { constants, copyFileSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, packagePath, storing } from '../files/index.js'
import { examples, print, printJson, type DefineCommand } from '../terminal/index.js'

const NEXT_STEPS = `Next:
  npx intentbench validate      check that the task tells a right change from a wrong one
  npx intentbench run --mock    run the task and the suite offline
  npx intentbench mine --help   make tasks from your own history
Add results/, .intentbench/ and .env to your .gitignore.`

export const define: DefineCommand = (command) => {
  command
    .argument('[DIR]', 'the project to write into', '.')
    .option('--json', 'print {written, kept}')
    .addHelpText('after', examples('intentbench init'))
    .action((folder, { json }) => {
      const starter = packagePath('fixtures', 'init')
      const paths = readdirSync(starter, { recursive: true, encoding: 'utf8' })
        .filter((path) => statSync(join(starter, path)).isFile())
        .toSorted()
      const written = paths.filter((path) => copyIfAbsent(join(starter, path), join(folder, path)))
      const kept = paths.filter((path) => !written.includes(path))
      if (json) return printJson({ written, kept })
      const lines = paths.map((path) => `${written.includes(path) ? 'wrote' : 'kept '} ${join(folder, path)}`)
      print([...lines, '', NEXT_STEPS].join('\n'))
    })
}

function copyIfAbsent(source: string, target: string): boolean {
  return storing(target, () => {
    mkdirSync(dirname(target), { recursive: true })
    try {
      copyFileSync(source, target, constants.COPYFILE_EXCL)
      return true
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false
      throw error
    }
  })
}

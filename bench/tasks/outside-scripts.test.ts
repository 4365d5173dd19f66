import { relative } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { outsideScripts } from './outside-scripts.js'

const FILES = {
  'a/fix.sh': '',
  'a/wrap.sh': 'sh "$(dirname "$0")/fix.sh"; cat notes.txt ../other.sh',
  'a/notes.txt': '',
  'other.sh': '',
  'js/agent.js': `import './lib/edit.mjs'; require('./plan'); import './tasks/check.mjs'`,
  'js/lib/edit.mjs': `import '../deep.js'`,
  'js/deep.js': '',
  'js/plan.js': '',
  'js/tasks/check.mjs': '',
  'js/package.json': '{}',
  'js/node_modules/x/index.js': '',
  'py/agent.py': 'import os\nfrom steps import fix',
  'py/steps.py': '',
}

test.each([
  ['cat >/dev/null; @/a/fix.sh', 'a/fix.sh'],
  ['cd src && env X=1 timeout 20s bash -e "@/a/fix.sh" @/other.sh', 'a/fix.sh'],
  [`sh -c 'true | sh @/a/fix.sh'`, 'a/fix.sh'],
  ['sh @/a/wrap.sh', 'a/fix.sh a/wrap.sh'],
  [
    'node --import tsx @/js/agent.js',
    'js/agent.js js/deep.js js/lib/edit.mjs js/node_modules js/package.json js/plan.js',
  ],
  ['python3 -u @/py/agent.py 2>&1', 'py/agent.py py/steps.py'],
  ['cat @/a/fix.sh < @/other.sh', ''],
  ['node -e "1" @/js/plan.js', ''],
])('`%s` is shown: %s', (line, shown) => {
  const root = scratchFolder(FILES)
  const paths = outsideScripts(line.replaceAll('@', root), [`${root}/js/tasks`]).map((path) => relative(root, path))
  expect(paths.toSorted().join(' ')).toBe(shown)
})

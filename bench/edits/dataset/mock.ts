import type { MockScript } from '../../model/index.js'
import { sha256 } from '../../text/index.js'
import { editFormats } from '../outcome.js'
import { systemPrompt } from '../prompts.js'
import { renderReply } from '../render.js'
import type { InventedTask } from './example.js'

/** The mock's tasks differ only in a name, which is all that it needs to find one again. */
function taskNamed(name: string): InventedTask {
  return {
    path: `${name}.js`,
    code: `export const ${name} = [1, 2].length\n`,
    request: `Append 3 inside ${name}.`,
    checks: [{ expression: name, expected: '3' }],
  }
}

export const mockTeacher: MockScript = ({ messages, purpose }) => {
  const asked = messages.at(-1)?.content ?? ''
  if (purpose === 'task') return JSON.stringify(taskNamed(`mock_${sha256(asked).slice(0, 8)}`))
  const { path, code } = taskNamed(asked.slice(0, asked.indexOf('.')))
  const format = editFormats.find((each) => systemPrompt(each) === messages[0]?.content) ?? 'udiff'
  return renderReply(format, [{ path, before: code, after: code.replace('1, 2', '1, 2, 3') }])
}

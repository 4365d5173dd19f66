import { Option } from '@commander-js/extra-typings'
import { MAX_REPLY_BYTES, replyTooLarge } from '../apply.js'
import { fromBytes } from '../bytes.js'
import { applyToFolder } from '../disk.js'
import { describeRepairs, editFormats, type EditResult } from '../outcome.js'
import { decodeValidText, InputError } from '../../files/index.js'
import { count } from '../../text/index.js'
import { examples, exitCodes, finish, print, printJson, type DefineCommand } from '../../terminal/index.js'

export const define: DefineCommand = (command) => {
  command
    .requiredOption('--root <DIR>', "the folder that the reply's paths start from")
    .option('--dry-run', 'print the outcome and the diff, and write nothing')
    .addOption(new Option('--format <FORMAT>', 'refuse an edit in any other format').choices(editFormats))
    .option('--json', 'print {outcome, repairs, diff}, or a refusal with its errorClass and rawBlock')
    .addHelpText('after', examples('intentbench apply --root . --dry-run < reply.txt'))
    .action(async ({ root, dryRun, format, json }) => {
      const bytes = await readStandardInput()
      const result =
        bytes.length > MAX_REPLY_BYTES
          ? replyTooLarge(bytes.toString('utf8', 0, 200))
          : applyToFolder(root, decode(bytes), { dryRun, format })
      if (json)
        printJson(
          result.outcome === 'refused'
            ? { ...result, repairs: [], diff: '' }
            : { outcome: result.outcome, repairs: result.repairs, diff: result.diff },
        )
      else print(describe(result, dryRun ?? false))
      finish(result.outcome === 'refused' ? exitCodes.failed : exitCodes.done)
    })
}

/** Stops at the first byte past the limit. */
async function readStandardInput(): Promise<Buffer> {
  if (process.stdin.isTTY)
    throw new InputError('The reply comes on standard input: intentbench apply --root DIR < reply.txt')
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    size += chunk.length
    if (size > MAX_REPLY_BYTES) break
  }
  return Buffer.concat(chunks)
}

/** The applier gets the reply as it came: it reports a byte order mark as a repair, and refuses invalid bytes. */
function decode(bytes: Buffer): string {
  return decodeValidText(bytes, { keepBom: true }) ?? fromBytes(bytes)
}

function describe(result: EditResult, dryRun: boolean): string {
  if (result.outcome === 'refused')
    return `refused: ${result.errorClass} (${result.reason})\n${result.message}\n\n${result.rawBlock}`
  const repairs = result.repairs.length > 0 ? ` (${describeRepairs(result.repairs)})` : ''
  return `${result.outcome}${repairs}: ${count(result.changes.length, 'file')} ${dryRun ? 'would change' : 'changed'}\n${result.diff}`
}

import { resolve } from 'node:path'
import type { DefineHostedCommand } from '../../instrument/index.js'
import { InputError, kindOf } from '../../files/index.js'
import { readInventory } from '../inventory/inventory.js'
import { leaveGrammarsUnoptimised } from '../../syntax/index.js'
import type { ModelConfig } from '../../model/index.js'
import { checkCombination, withAuditFlags, type AuditFlags } from './flags.js'
import { confirmCandidates, list } from './list.js'
import { examples, tell } from '../../terminal/index.js'

export const define: DefineHostedCommand = (command, host) => {
  withAuditFlags(command)
    .addHelpText(
      'after',
      examples(
        'intentbench audit --project . --list',
        'intentbench audit --spec docs/prd.md --list',
        'intentbench audit --list --suggest',
        'intentbench audit login/1.2 --confirm 1,t1',
        'intentbench audit AUTH-UI-001 AUTH-UI-002',
        'intentbench audit --changed main --reply all --fail-on breach --sarif audit.sarif',
        'intentbench audit --requirement "The system shall trim names." --code src/names.ts',
      ),
    )
    .action(async (ids, flags) => {
      checkCombination(ids, flags)
      await audit(ids, flags, host.config)
    })
}

async function audit(ids: string[], flags: AuditFlags, loadConfig: () => Promise<ModelConfig>): Promise<void> {
  const root = resolve(flags.project)
  if (kindOf(root) !== 'folder')
    throw new InputError(`${root}: there is no such folder. Give the project's root with --project.`)
  leaveGrammarsUnoptimised()
  const inventory = flags.requirement === undefined ? await readInventory(root, flags.spec) : null
  for (const warning of inventory?.warnings ?? []) tell(`warning: ${warning}`)
  if (inventory && flags.list) return list(inventory, ids, flags)
  if (inventory && flags.confirm !== undefined) return confirmCandidates(inventory, ids, flags)
  // Listing needs none of what follows, and starts sooner without it.
  const { chooseAndAudit } = await import('./scope.js')
  return chooseAndAudit({ root, inventory, ids, flags }, loadConfig)
}

import { examples, exitCodes, finishAtOnce, positiveNumber, type DefineCommand } from './command.js'
import { serve } from './queue/serve.js'
import { Interrupt } from './run/interrupt.js'

export const define: DefineCommand = (command) => {
  command
    .requiredOption('--queue <URL>', 'the Valkey or Redis server that `run --queue` uses')
    .option(
      '--idle-exit <SECONDS>',
      'end after this many seconds without a shard (default: wait for ever)',
      positiveNumber,
    )
    .addHelpText('after', examples('intentbench worker --queue redis://127.0.0.1:6379'))
    .action(async (options) => {
      const interrupt = new Interrupt()
      await serve(options, interrupt)
      await finishAtOnce(interrupt.signal.aborted ? exitCodes.interrupted : exitCodes.done)
    })
}

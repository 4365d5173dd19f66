import { examples, exitCodes, finishAtOnce, Interrupt, type DefineCommand } from '../terminal/index.js'
import { serve } from '../runner/index.js'

export const define: DefineCommand = (command) => {
  command
    .requiredOption('--queue <URL>', 'the Valkey or Redis server that `run --queue` uses')
    .addHelpText('after', examples('intentbench worker --queue redis://127.0.0.1:6379'))
    .action(async ({ queue }) => {
      const interrupt = new Interrupt()
      await serve(queue, interrupt)
      await finishAtOnce(exitCodes.interrupted)
    })
}

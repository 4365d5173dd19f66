import type { VersionedPrompt } from '../model/index.js'

export const NOBODY_ANSWERS = ' Nobody can answer a question, so decide for yourself.'

export const agentPrompt: VersionedPrompt = {
  version: 'agent-1',
  text: `You are a coding agent working in a git repository. Carry out the user's request with the tools.
Look at the code before you change it, and run the tests when you have changed it. Paths are relative to the repository's root.
You have few turns, and may call several tools in one.${NOBODY_ANSWERS}
Call done when you have finished.`,
}

export const cutOffPrompt: VersionedPrompt = {
  version: 'cut-off-1',
  text: 'Your reply was cut off at the token limit. Say less, and call a tool.',
}

/** Follows the request of an arm with `ask=user`. A program that runs unattended takes it that nobody is there. */
export const mayAskPrompt: VersionedPrompt = {
  version: 'may-ask-1',
  text: 'I can answer a question. If you need to know something that the repository cannot tell you, stop and ask me in your reply, and then go on.',
}

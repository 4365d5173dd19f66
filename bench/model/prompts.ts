/** What `askJson` adds to a conversation. Raise the version with any change of wording. */
export const jsonPrompt = {
  version: 1,
  ask: (schema: string): string =>
    `Reply with one JSON value and nothing else. It must match this JSON Schema:\n${schema}`,
  retry: (problem: string): string =>
    `That reply cannot be used: ${problem}\nReply again, with only the corrected JSON.`,
}

/** A text that a model is told. Raise a version with its text: results are only compared within one. */
export interface VersionedPrompt {
  version: string
  text: string
}

/** What `askJson` adds to a conversation. Raise the version with any change of wording. */
export const jsonPrompt = {
  version: 1,
  ask: (schema: string): string =>
    `Reply with one JSON value and nothing else. It must match this JSON Schema:\n${schema}`,
  retry: (problem: string): string =>
    `That reply cannot be used: ${problem}\nReply again, with only the corrected JSON.`,
}

/** Formats a prompt's inputs, each in a tag that its text cannot close. */
export function tagged(parts: Record<string, string | null | undefined>): string {
  return Object.entries(parts)
    .flatMap(([tag, text]) =>
      text == null ? [] : `<${tag}>\n${text.replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`,
    )
    .join('\n\n')
}

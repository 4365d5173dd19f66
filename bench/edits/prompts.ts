import { codeBlock } from '../text/index.js'
import type { EditFormat, Refused } from './outcome.js'

/** Change it with any text in this file. Records and training data carry it. */
export const EXAMPLE_VERSION = 'edit-example-2'

/** One canonical example per format. Each makes the same change. */
export const canonicalExamples: Record<EditFormat, string> = {
  'search-replace': `src/kettle.js
\`\`\`
<<<<<<< SEARCH
  return heat(90)
=======
  return heat(100)
>>>>>>> REPLACE
\`\`\`
`,
  udiff: `\`\`\`diff
--- a/src/kettle.js
+++ b/src/kettle.js
@@ -1,3 +1,3 @@
 export function boil() {
-  return heat(90)
+  return heat(100)
 }
\`\`\`
`,
  'apply-patch': `*** Begin Patch
*** Update File: src/kettle.js
@@
 export function boil() {
-  return heat(90)
+  return heat(100)
 }
*** End Patch
`,
}

const rules: Record<EditFormat, string> = {
  'search-replace':
    'Write each change as a SEARCH/REPLACE block under the path of its file. SEARCH holds whole lines, copied exactly, that occur once in the file. An empty SEARCH creates a file.',
  udiff:
    'Write the change as a unified diff. Copy context and removed lines exactly, and give each hunk its true line numbers and counts. A new file comes from /dev/null.',
  'apply-patch':
    'Write the change as one patch. Copy context and removed lines exactly, with enough context to fit one place. "*** Add File: PATH" creates a file, and "*** Delete File: PATH" removes one.',
}

export function formatInstructions(format: EditFormat): string {
  return `${rules[format]} Never shorten code with a placeholder. Example:\n\n${canonicalExamples[format]}`
}

export function systemPrompt(format: EditFormat): string {
  return `You edit code. ${formatInstructions(format)}`
}

/** A small model tends to repeat what it read last, so the example never comes last. */
export function reminderPrompt(format: EditFormat): string {
  return `Reminder: your edits have not kept to the format. ${formatInstructions(format)}\nThat only shows the form. Send the change that you were asked for, to the file that it is about.`
}

export function refusalPrompt({ message }: Refused): string {
  return `Your edit was refused, and no file was changed. ${message}`
}

export function requestPrompt(files: Readonly<Record<string, string>>, request: string): string {
  const shown = Object.entries(files).map(([path, text]) => `${path}\n${codeBlock(text)}`)
  return [...shown, request].join('\n\n')
}

import { z } from 'zod'

const manifestSchema = z.object({ scripts: z.record(z.string(), z.string()) })

/** The scripts of a package.json; none if it is not a usable one. */
export function packageScriptsIn(bytes: Uint8Array): Record<string, string> {
  try {
    return manifestSchema.parse(JSON.parse(new TextDecoder().decode(bytes))).scripts
  } catch {
    return {}
  }
}

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$/i

// Shorter values ("none", "dummy") are placeholders, and removing them would garble ordinary words.
const SHORTEST_SECRET = 8

/** Returns a function that removes the environment's keys from text, raw or JSON-escaped. */
export function secretRedactor(
  env: NodeJS.ProcessEnv = process.env,
  more: readonly string[] = [],
): (text: string) => string {
  const values = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value ? [value] : []))
  const secrets = [...values, ...more]
    .map((value) => value.trim())
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
  const longestFirst = [...new Set(secrets)].toSorted((a, b) => b.length - a.length)
  return (text) => longestFirst.reduce((clean, secret) => clean.replaceAll(secret, '[redacted]'), text)
}

import { spawnSync } from 'node:child_process'

export const chromiumFlags = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync']

/** The browser that `CHROMIUM` names, else one on the PATH. */
export function findChromium(): string | undefined {
  const lookup = 'command -v chromium || command -v chromium-browser || command -v google-chrome'
  return process.env['CHROMIUM'] ?? (spawnSync('sh', ['-c', lookup], { encoding: 'utf8' }).stdout.trim() || undefined)
}

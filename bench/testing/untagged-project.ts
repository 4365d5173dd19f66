/** A Kiro project whose code has no tags. Nothing implements its third requirement. */
export const UNTAGGED_PROJECT: Record<string, string> = {
  '.kiro/specs/login/requirements.md': `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a session is idle for 30 minutes THEN the system SHALL expire the session
2. WHEN a password has fewer than 12 characters THEN the system SHALL reject the password
3. WHEN a comet passes THEN the system SHALL sing
`,
  'src/session.js': `const IDLE_MINUTES = 30

export class Session {
  touch(now) {
    this.seen = now
  }

  hasExpired(now) {
    return now - this.seen > IDLE_MINUTES * 60_000
  }
}
`,
  'src/rules.js': `export function rejectsPassword(password) {
  return password.length < 12
}

export function greet(name) {
  return 'Hello ' + name
}
`,
  'test/rules.test.js': `test('rejects a short password', () => {
  assert(rejectsPassword('x'))
})
`,
}

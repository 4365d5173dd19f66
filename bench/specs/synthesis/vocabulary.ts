export const topics = ['Access', 'Storage', 'Billing', 'Delivery', 'Monitoring', 'Recovery', 'Exports', 'Limits']

export const subjects = [
  'the gateway',
  'the scheduler',
  'each worker',
  'a client',
  'the billing service',
  'replicas',
  'the importer',
  'all operators',
  'the admin console',
]

/** A verb, its participle, and its object. */
export const actions: readonly (readonly [string, string, string])[] = [
  ['encrypt', 'encrypted', 'customer addresses'],
  ['log', 'logged', 'session cookies'],
  ['reject', 'rejected', 'unsigned webhooks'],
  ['retry', 'retried', 'failed uploads'],
  ['cache', 'cached', 'exchange rates'],
  ['delete', 'deleted', 'expired invitations'],
  ['publish', 'published', 'the manifest.json of each release'],
  ['validate', 'validated', 'postal codes, e.g. those on shipping labels'],
  ['rotate', 'rotated', 'signing certificates'],
  ['expose', 'exposed', 'stack traces'],
  ['compress', 'compressed', 'nightly backups'],
  ['forward', 'forwarded', 'bounce notices'],
  ['sort', 'sorted', 'ledger entries in a deterministic order'],
  ['overwrite', 'overwritten', 'approved invoices'],
  ['throttle', 'throttled', 'anonymous searches'],
  ['record', 'recorded', 'the `request_id` header'],
  ['send', 'sent', 'renewal reminders'],
  ['accept', 'accepted', 'TLS 1.3 handshakes'],
  ['redact', 'redacted', 'card numbers'],
  ['archive', 'archived', 'closed support tickets'],
  ['reuse', 'reused', 'one-time passcodes'],
  ['display', 'displayed', 'the remaining quota'],
  ['queue', 'queued', 'refund requests'],
  ['verify', 'verified', 'package checksums (SHA-256)'],
  ['truncate', 'truncated', 'oversized comments'],
  ['share', 'shared', 'location history'],
  ['write', 'written', 'an audit report'],
  ['merge', 'merged', 'duplicate contacts'],
  ['revoke', 'revoked', 'idle access grants'],
  ['index', 'indexed', 'draft articles'],
  ['sign', 'signed', 'outgoing receipts'],
  ['drop', 'dropped', 'late telemetry frames'],
  ['produce', 'produced', 'identical thumbnails for identical images'],
  ['lock', 'locked', 'dormant accounts'],
  ['translate', 'translated', 'error banners'],
  ['replay', 'replayed', 'unacknowledged messages'],
]

export const conditions = [
  'when the disk is full',
  'if the token has expired',
  'while a migration is running',
  'unless an administrator consents',
  'if the peer does not answer',
  'after the handshake completes',
  'when no primary is reachable',
  'until the lease ends',
  'where multi-region mode is enabled',
  'if the payload exceeds 64 KiB',
  'before the nightly batch starts',
]

export const bounds = ['within 250 ms', 'at most 3 times a day', 'for 30 days', 'in under 1.5 seconds']

export const rules = [
  'Account balances are never negative.',
  'Every order has exactly one owner.',
  'unique(users[*].email)',
  'A shipment cannot leave before it is paid for.',
  'acyclic(folders.parent)',
  'Coupon totals stay below 100 percent.',
  'No two bookings overlap.',
  'If a seat is sold, it is not offered again.',
]

export const steps = [
  'Install the pinned toolchain',
  'Run the schema migrations',
  'Do not restart the broker during a drain',
  'Seed data is loaded from fixtures.csv',
  'Verify the smoke tests if the build is tagged',
]

export const components = ['order_store', 'mail_relay', 'price_engine', 'web_front']

/** Sentences that a careless reader takes for requirements. */
export const decoys = [
  'Mustard is yellow.',
  'Marshall and Maya drew the first diagrams.',
  'The shoulder season brings shallow traffic.',
  'The pilot began in May 2021 with a musty prototype.',
  'The word "MUST" was popular among early reviewers.',
  'Should the team pick another mascot?',
  'Optional extras were debated at length over lunch.',
  'This chapter grew out of a whiteboard sketch.',
  'The mayor once toured the data hall.',
]

/** No requirements in a spec that adopts RFC 2119. */
export const lowerCaseDecoys = [
  'Readers should know basic queueing theory.',
  'Historians must wonder about these odd names.',
]

/** Comments in code samples. */
export const codeDecoys = ['The demo widget MUST glow purple.', 'Toy parsers shall ignore umlauts.']

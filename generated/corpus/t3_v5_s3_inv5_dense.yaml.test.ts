// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 8c5ead46c32b]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v5_s3_inv5_dense.yaml"})

test("guard: /sections/0/description is covered: If the payload exceeds 64 KiB, the admin console MAY accept …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the admin console MAY accept TLS 1.3 handshakes." }))

test("guard: /sections/0/requirements/0 is covered: Each worker SHOULD NOT produce identical thumbnails for …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHOULD NOT produce identical thumbnails for identical images within 250 ms." }))

test("guard: /sections/0/requirements/1 is covered: If the peer does not answer, each worker SHOULD never …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, each worker SHOULD never verify package checksums (SHA-256)." }))

test("guard: /sections/0/tasks/0 is covered: Replicas SHALL never reject unsigned webhooks.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas SHALL never reject unsigned webhooks." }))

test("guard: /sections/1/description is covered: The scheduler MUST truncate oversized comments before the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MUST truncate oversized comments before the nightly batch starts." }))

test("guard: /sections/1/requirements/0 is covered: The billing service SHOULD retry failed uploads.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD retry failed uploads." }))

test("guard: /sections/1/requirements/1 is covered: The billing service MAY sign outgoing receipts.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service MAY sign outgoing receipts." }))

test("guard: /sections/1/tasks/0 is covered: While a migration is running, all operators SHALL expose …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "While a migration is running, all operators SHALL expose stack traces in under 1.5 seconds." }))

test("guard: /sections/2/description is covered: Late telemetry frames MUST be dropped by a client.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Late telemetry frames MUST be dropped by a client." }))

test("guard: /sections/2/requirements/0 is covered: Where multi-region mode is enabled, nightly backups MAY be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Where multi-region mode is enabled, nightly backups MAY be compressed by the importer." }))

test("guard: /sections/2/requirements/1 is covered: The importer MAY log session cookies.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer MAY log session cookies." }))

test("guard: /sections/2/tasks/0 is covered: Unless an administrator consents, renewal reminders SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unless an administrator consents, renewal reminders SHOULD be sent by the gateway." }))

test("guard: /invariants/1 is covered: Coupon totals stay below 100 percent.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Coupon totals stay below 100 percent." }))

test("guard: /invariants/2 is covered: No two bookings overlap.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "No two bookings overlap." }))

test("guard: /invariants/3 is covered: If a seat is sold, it is not offered again.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If a seat is sold, it is not offered again." }))

test("guard: /invariants/4 is covered: Account balances are never negative.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Account balances are never negative." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

// Written by `intentbench learn`. Run that again instead of editing this file. [unedited b7a464ef5ee8]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v7_s6_markdown_dense.md"})

test("guard: /billing is covered: All operators shall rotate signing certificates.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators shall rotate signing certificates." }))

test("guard: /billing is covered: The scheduler shall throttle anonymous searches for 30 days.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler shall throttle anonymous searches for 30 days." }))

test("guard: /billing is covered: If the payload exceeds 64 KiB, the billing service shall …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the billing service shall reuse one-time passcodes." }))

test("guard: /billing is covered: If the peer does not answer, all operators shall write an …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, all operators shall write an audit report." }))

test("guard: /delivery is covered: The gateway shall record the `request_id` header.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway shall record the `request_id` header." }))

test("guard: /delivery is covered: A client shall display the remaining quota if the peer does …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client shall display the remaining quota if the peer does not answer." }))

test("guard: /delivery is covered: Before the nightly batch starts, the importer shall merge …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the importer shall merge duplicate contacts at most 3 times a day." }))

test("guard: /delivery is covered: After the handshake completes, the gateway shall lock …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway shall lock dormant accounts." }))

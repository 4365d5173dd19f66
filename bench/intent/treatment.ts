import { rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  armFilesFor,
  checkArrival,
  checkExtras,
  SERVER_CURE,
  usesOf,
  Wire,
  type AgentEnd,
  type Finding,
} from '../agents/index.js'
import type { Trial } from '../experiment/index.js'
import { attempt, Fault } from '../files/index.js'
import type { Workbench } from '../tasks/index.js'
import { listSome } from '../text/index.js'
import type { ReadyArm } from './arm.js'
import type { IntentDetail } from './measure/detail.js'

/** What sets one trial's arm apart: it is put in the copy, and then looked for on the wire. */
export class Treatment {
  readonly wire: Wire = new Wire()
  readonly #arm: ReadyArm
  #version: string | undefined
  #findings: Finding[] = []

  constructor(arm: ReadyArm) {
    this.#arm = arm
  }

  async install(workbench: Workbench): Promise<void> {
    const { copy, template } = workbench
    const repository = { root: copy.root, files: template.files, read: (path: string) => workbench.readFile(path) }
    const files = await armFilesFor(this.#arm, this.#arm.others, repository)
    await workbench.addArmFiles(files)
    // Some programs show their model the tree, where an empty folder would still name a skill.
    for (const [path] of [...files].filter(([, file]) => !file))
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
        attempt(() => rmdirSync(join(copy.root, folder)))
    this.#version = await this.#arm.agent.version?.()
  }

  /** The fault that stops the run, if the arm is not what it claims to be. `end` is undefined when the agent was stopped. */
  check({ arm: name, caution }: Trial, directive: string, end: AgentEnd | undefined): Fault | undefined {
    const arm = this.#arm
    const { agent, others, setup, rivalEfforts } = arm
    const { opening: first } = this.wire
    const mayBeSideCall = (end === undefined || end.crashed) && first?.tools.length === 0
    const opening = mayBeSideCall ? undefined : first
    const seen = { arm, others, opening, directive, rivalEfforts, budgetsEffort: agent.budgetsEffort }
    // What the built-in agent is sent is of our own making.
    this.#findings = agent.spendsOutside ? checkArrival(seen) : checkExtras(seen)
    const unseen = this.#findings.flatMap(({ what, state }) => (state === 'not checked' ? what : []))
    if (unseen.length > 0)
      caution(
        `the arrival of ${listSome(unseen)} was not checked: no opening request showed it, and it may act only later.`,
      )
    const whys = this.#findings.flatMap((finding) => ('why' in finding ? [finding.why] : []))
    if (agent.spendsOutside && !first && Object.keys(setup.servers).length > 0 && /MCP server/i.test(end?.remark ?? ''))
      whys.push(`${end?.remark} ${SERVER_CURE}`)
    const [why] = whys
    return why === undefined ? undefined : new Fault('treatment', `Arm ${name} cannot be compared: ${why}`)
  }

  get detail(): Partial<IntentDetail> {
    const { notApplied } = this.#arm
    return {
      agentVersion: this.#version,
      treatment: this.#findings.length > 0 ? this.#findings.map(({ what, state }) => ({ what, state })) : undefined,
      ...usesOf(this.#arm, this.wire),
      notApplied: notApplied.length > 0 ? notApplied : undefined,
    }
  }
}

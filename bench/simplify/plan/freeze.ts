import { InputError } from '../../files/index.js'
import { canonicalJson, listSome, sha256 } from '../../text/index.js'
import { withHarness } from '../checks/baseline-tests.js'
import type { Profile } from '../profile.js'
import { capture } from '../source/capture.js'
import type { Sources } from '../source/locate.js'
import { classifier, withTestsSettled } from '../source/scope.js'
import { changesBetween, digestsOf, pathsOf, sides, type Pair, type Side, type Snapshot } from '../source/snapshot.js'
import { hashOf, type EvaluationPlan } from './plan.js'
import { captureResource, resourcePaths, type Resource } from './resources.js'
import { identifyTools } from './tools.js'

/** A plan, with the bytes that it stands for. */
export interface Frozen {
  plan: EvaluationPlan
  trees: Pair<Snapshot>
  resources: Resource[]
}

/** Gives everything an identity, and runs no check. */
export async function freeze(profile: Profile, sources: Sources, omit: string[] = []): Promise<Frozen> {
  if (profile.checks.length === 0) throw new InputError('The profile has no checks. Add at least one under `checks`.')
  const { within } = sources
  const paths = resourcePaths(profile, [sources.baseline.root, sources.candidate.root])
  const options = { classify: classifier(profile.scope, within), limits: profile.limits, omit }
  const captured = {
    baseline: await capture(sources.baseline, options),
    candidate: await capture(sources.candidate, options),
  }
  const trees = withHarness(withTestsSettled(captured, profile.scope, within), profile.checks, within)
  const resources = await Promise.all(paths.map(captureResource))
  const treeOf = (side: Side): EvaluationPlan[Side] => ({
    source: sources[side],
    source_hash: trees[side].fingerprint,
    files: digestsOf(trees[side].files),
  })
  const content = {
    scope_hash: sha256(canonicalJson([profile.scope, within])),
    profile,
    within,
    omit,
    baseline: treeOf('baseline'),
    candidate: treeOf('candidate'),
    resources: Object.fromEntries(resources.map(({ path, snapshot }) => [path, snapshot.fingerprint])),
    tools: await identifyTools(profile),
  }
  const plan: EvaluationPlan = { schema_version: 1, plan_hash: hashOf({ schema_version: 1, ...content }), ...content }
  return { plan, trees, resources }
}

/** Takes every identity again. It gives the bytes if all is as planned, and otherwise what differs. */
export async function refreeze(plan: EvaluationPlan, omit: string[]): Promise<Frozen | { mismatches: string[] }> {
  if (hashOf(plan) !== plan.plan_hash)
    return { mismatches: ['The plan was edited: its content does not give its hash.'] }
  const sources = { baseline: plan.baseline.source, candidate: plan.candidate.source, within: plan.within }
  try {
    const now = await freeze(plan.profile, sources, [...plan.omit, ...omit])
    const mismatches = differences(plan, now.plan)
    return mismatches.length > 0 ? { mismatches } : { ...now, plan }
  } catch (error) {
    if (error instanceof InputError) return { mismatches: [error.message] }
    throw error
  }
}

function differences(planned: EvaluationPlan, now: EvaluationPlan): string[] {
  const changed = (before: Record<string, string>, after: Record<string, string>): string[] =>
    pathsOf(changesBetween(before, after))
  return [
    ...sides
      .filter((side) => planned[side].source_hash !== now[side].source_hash)
      .map((side) => {
        const paths = listSome(changed(planned[side].files, now[side].files)) || "a file's mode"
        return `The ${side} changed after it was planned: ${paths}.`
      }),
    ...changed(planned.resources, now.resources).map((path) => `The resource ${path} changed after it was planned.`),
    ...changed(planned.tools, now.tools).map(
      (name) => `The tool ${name} was ${planned.tools[name] ?? 'absent'} and is now ${now.tools[name] ?? 'absent'}.`,
    ),
  ]
}

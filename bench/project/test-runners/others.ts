import type { TestRunner } from './runner.js'

const CONFIG_NAMES = [
  /^(?:ava|playwright|cypress|karma)\.(?:[\w-]+\.)?(?:config|conf)\.\w+$/,
  /^\.(?:tap|c8|nyc|coverage)rc(?:\.\w+)?$/,
  /^(?:tox\.(?:ini|toml)|\.rspec|phpunit\.xml(?:\.dist)?)$/,
  /^run[-_]?tests?(?:\.\w+)?$/,
]

/** Runners of which only the files are known, and a project's own script. */
export const otherRunners: TestRunner[] = CONFIG_NAMES.map((configName) => ({ configName }))

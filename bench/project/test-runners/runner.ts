/** What every instrument knows of a test runner. */
export interface TestRunner {
  /** The names of its own configuration files. */
  configName?: RegExp
  /**
   * Makes a command's JUnit report true where the runner's own is not, with a reporter in the folder `programs`.
   * `space` is what stands between the command's words.
   */
  mend?: (line: string, programs: string, space: string) => string
  /** How to get a JUnit report from it, if it can write one. */
  report?: {
    /** Matches a command that starts it. */
    command: RegExp
    /** The shortest such command, for messages. */
    example: string
    /** `call` with a report to `{junit}` asked for. */
    request: (call: RunnerCall) => string
  }
}

/** A simple command that starts a runner, by itself or through package scripts. */
export interface RunnerCall {
  line: string
  /** The command that starts the runner in the end. */
  runs: string
  /** `line` with flags that reach the runner. */
  withFlags: (flags: string) => string
}

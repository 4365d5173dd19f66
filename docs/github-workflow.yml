name: intentbench

on:
  pull_request:

permissions:
  contents: read

jobs:
  bench:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          # Mined tasks refer to old commits.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # Without this step the sandbox is Landlock, which closes less of the network.
      - name: Allow bubblewrap
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - name: Run the suites
        run: npx intentbench run --repeats 5 --budget-usd 20 --deadline 100m
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Gate against the stored run
        run: npx intentbench compare benchmark/baseline.raw.json results --fail-if-worse --junit results/junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: intentbench
          path: results

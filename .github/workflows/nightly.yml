name: Nightly performance

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Accept the slowdowns that have been reported
        type: boolean
        default: false

permissions:
  contents: read

# Runs are serialized, because each restores the history that the previous run saved.
concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    container: debian:sid # for GCC 16
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - run: git config --global safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: build/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: make
      - if: inputs.accept
        run: build/shadecheck bench accept --history build/history
      - name: Measure
        # Exit status 3, an inconclusive run, does not fail the job.
        run: |
          rm -f build/history/summary.md
          tools/install-packages bench
          bench/nightly build/shadecheck build/history --html build/history/index.html \
            --markdown build/history/summary.md --junit build/history/junit.xml || test $? = 3
      - if: ${{ !cancelled() && hashFiles('build/history/summary.md') != '' }}
        run: cat build/history/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: history
          path: build/history

# Copy to .github/workflows/grade-analyst.yml in the repository of your dbt project.
# The agent comes from the project's ledgerbench.yml. See docs/scheduling.md.
name: Grade the analyst

on:
  pull_request:
  schedule:
    - cron: "0 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

# A build during another run's exam would change the right answers under it.
concurrency: grade-analyst

env:
  RUN_FOLDER: ledgerbench-runs/ci
  # Your warehouse's extra, and the git URL and commit to install from.
  LEDGERBENCH: ledgerbench-dbt[postgres] @ git+https://HOST/OWNER/ledgerbench-dbt@COMMIT

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # requirements.txt lists your dbt and its adapter. ledgerbench-dbt gets an environment of
      # its own, so that it cannot downgrade them. Add a `python:` agent's packages with --with.
      - name: Install
        run: |
          pip install uv --requirement requirements.txt
          uv tool install "$LEDGERBENCH"
          uv tool dir --bin >> "$GITHUB_PATH"

      - name: Build
        env:
          DBT_ENV_SECRET_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
        run: |
          dbt deps
          dbt build

      # The last whole run that passed, with the manifest that it was made from.
      - name: Fetch the baseline
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/baseline
          key: ledgerbench-baseline-${{ github.run_id }}
          restore-keys: ledgerbench-baseline-

      # A pull request is asked only what it could have changed. With no baseline, all is asked.
      - name: Grade
        env:
          DBT_ENV_SECRET_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
          ANALYST_TOKEN: ${{ secrets.ANALYST_TOKEN }}
        run: |
          baseline="$RUNNER_TEMP/baseline"
          if [ -d "$baseline" ]; then
            ledgerbench-dbt grade --out "$RUN_FOLDER" \
              --select state:modified+ --state "$baseline" --baseline "$baseline"
          else
            ledgerbench-dbt grade --out "$RUN_FOLDER" --fail-under 0.8
            cp -r "$RUN_FOLDER" "$baseline"
            cp target/manifest.json "$baseline"
          fi

      - name: Keep the baseline
        if: github.event_name != 'pull_request'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/baseline
          key: ledgerbench-baseline-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUN_FOLDER/summary.md" ]; then
            cat "$RUN_FOLDER/summary.md"
          else
            echo "Nothing was graded, so no gate was measured. The log says why."
          fi >> "$GITHUB_STEP_SUMMARY"

      - name: Upload the JUnit file and the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: ledgerbench-${{ github.run_attempt }}
          path: |
            ${{ env.RUN_FOLDER }}/junit.xml
            ${{ env.RUN_FOLDER }}/report.html
          if-no-files-found: warn

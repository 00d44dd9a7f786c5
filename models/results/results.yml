sources:
  - name: ledgerbench_history
    description: What `ledgerbench-dbt publish` writes. Read it through the models, which skip unfinished and replaced rows.
    database: "{{ '' if target.type == 'spark' else var('ledgerbench_results_database', target.database) }}"
    schema: "{{ var('ledgerbench_results_schema', 'ledgerbench') }}"
    config:
      enabled: "{{ var('ledgerbench_results', false) | as_bool }}"
      meta: &hidden {ledgerbench: {hidden: true}}
    tables:
      - {name: ledgerbench_run_history, description: One row for each publication of a run.}
      - {name: ledgerbench_score_history, description: "One row for each publication, book and score."}
      - {name: ledgerbench_verdict_history, description: "One row for each publication, question, book and repeat."}

models:
  - name: ledgerbench_runs
    description: One row for each published run.
    config: &result {materialized: table, meta: *hidden}
    columns:
      - {name: started_at, description: When the run began in UTC. Resuming it does not change this.}
      - {name: run_date, description: The UTC day of started_at.}
      - {name: is_complete, description: The run finished and every planned question was graded.}
      - {name: is_latest, description: No run of this agent on this project began later.}
      - {name: gate_status, description: "What the run's own --fail-under made of it: passed, failed or not_set."}

  - name: ledgerbench_verdicts
    description: One row for each run, question, book and repeat, with the status of each axis.
    config: *result
    columns:
      - {name: is_graded, description: False where the agent could not be reached. No score counts such a row.}
      - {name: cause, description: "The mistakes behind a wrong verdict, joined by plus signs."}

  - name: ledgerbench_scores_by_axis
    description: One row for each run, book and score, as in the run's summary.json.
    config: *result
    columns:
      - {name: axis, description: "One of the five axes, or business_correct, ran_fine, another share of summary.json, or baseline: 1 where the book held against --baseline, else 0."}
      - {name: undecided, description: "Verdicts that are unknown: part of total, never of counted."}
      - {name: score, description: Counted over total. Null where nothing measured it.}

  - name: ledgerbench_scores_by_day
    description: One row for each UTC day, project, agent, book and score, pooled over the day's complete runs.
    config: *result

  - name: ledgerbench_scores_by_metric
    description: Business-correct for each run, book and metric.
    config: *result
    columns:
      - {name: metric, description: Null for the questions whose gold is no metric.}

  - name: ledgerbench_regressions
    description: Questions that an agent got right less often than the last time they were graded in that book.
    config: *result
    columns:
      - {name: score, description: The share of this run's repeats that were business-correct.}
      - {name: previous_score, description: The same share in previous_run_id.}
      - {name: cause, description: The cause of one of the wrong repeats.}

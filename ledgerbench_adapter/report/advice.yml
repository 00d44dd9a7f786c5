# For each kind of cause: the change to the agent, the documentation or the dbt model that helps.

# Definitions
filter_dropped:
  title: leaves out a filter of the metric
  agent: Have it look up the metric's definition before it writes SQL, and apply every filter there.
  documentation: Say in the descriptions of the model and the filtered column which rows never count.
  model: Expose a mart with those rows already removed, so that the plain query is the right one.
condition_dropped:
  title: leaves out a condition inside the measure
  agent: Have it copy the measure's whole expression from the metric's definition, CASE included.
  documentation: Say in the metric's description which rows contribute to it.
  model: Add a column that holds the amount only on the rows that count.
slice_ignored:
  title: ignores a condition in the question
  agent: Have it list each condition in the question, and check that each one appears in its WHERE clause.
  documentation: List the column's values in its description, with the words that people use for them.
input_forgotten:
  title: leaves out part of a derived metric
  agent: Give it the formula of each derived metric, or let it query the semantic layer.
  documentation: Write the whole formula in the metric's description, naming every input.
  model: Add a column or mart that holds the combined figure.
currencies_added:
  title: adds amounts in different currencies
  agent: Tell it to filter or group by currency, or to sum the converted amount.
  documentation: Say in each amount's description which currency it is in, and which column is safe to sum.
  model: Put the currency in the column's name, and offer an amount converted to the reporting currency.
float_sum:
  title: sums money as floating point
  agent: Tell it to keep money as DECIMAL in SQL, and to report the digits that the query returned.
  model: Store money as DECIMAL, so that no query needs a cast.
declared:
  title: makes a mistake that the project declares
  agent: Give it the metric's rules with the question, and have it follow them to the letter.
  documentation: State the rule in the metric's `meta.ledgerbench.rules`, with one worked example.
  model: Apply the rule once, in a dbt model, so that no query has to rebuild it.

# Grain
fan_out:
  title: repeats rows through a join
  agent: >-
    Tell it to aggregate the many side to the join key before joining, or to filter with EXISTS.
    Run `ledgerbench-dbt lint` on its SQL before it answers.
  documentation: Begin each model's description with its grain, as "One row per ...".
  model: Roll what is needed from the child table up into the parent mart, so that no join is needed.
snapshots_summed:
  title: adds a balance across snapshots
  agent: Tell it to take a balance from the last snapshot in the period, never to sum it over time.
  documentation: Say in the column's description that it is a balance on a date, and cannot be added across dates.
  model: Add a flag for each period's last snapshot, or a mart with period-end rows only.
not_distinct:
  title: counts rows instead of distinct things
  agent: Tell it to count the distinct key of the thing asked about, unless the table has one row for each.
  documentation: State the model's grain, and which key identifies the thing that is counted.
distinct_repair:
  agent: Tell it never to undo a repeating join with DISTINCT on an amount, but to aggregate before joining.
distinct_summed:
  agent: Tell it to count distinct keys once over all the rows, and never to add up the counts of groups.
averaged_ratios:
  title: averages ratios instead of dividing totals
  agent: Tell it to total the numerator and the denominator over the whole period, then divide once.
  documentation: Name the numerator and the denominator in the metric's description.
  model: Expose both parts of the ratio, rather than a ratio on each row.

# Periods
last_day_cut:
  title: cuts off the last day of the period
  agent: Tell it to filter timestamps with `>= first day` and `< the day after the last`, never with BETWEEN.
  model: Add a DATE column beside the timestamp, on which BETWEEN is safe.
utc_days:
  title: uses UTC days instead of the reporting time zone
  agent: Give it the reporting time zone, and tell it to convert timestamps before it takes the date.
  documentation: Say in each timestamp's description that it is UTC, and name the reporting time zone.
  model: Add a DATE column in the reporting time zone.
calendar_year:
  title: uses the calendar year for the fiscal year
  agent: Tell it the month in which the fiscal year starts, and which year gives it its name.
  model: Add fiscal year and quarter columns to the mart, or a fiscal calendar to join.
other_date:
  title: filters on the wrong date column
  agent: Have it take the date column from the metric's definition, not from the column's name.
  documentation: Say in each date column's description which metrics are reported by it.
restarted:
  title: restarts a running total at the start of the period
  agent: Tell it that a cumulative metric reaches back over its whole window, whatever period is asked about.
  documentation: Say in the metric's description where the running total begins.
  model: Add a daily mart that holds the running total.
window_off_by_one:
  title: makes a trailing window a day too long or short
  agent: Tell it that an N-day window is the day asked about and the N - 1 days before it.
  documentation: Give the first and last day of one example window in the metric's description.
window_ignored:
  title: ignores a conversion's window
  agent: Tell it to count a conversion only if it follows its base event within the metric's window.
  documentation: State the window in the metric's label or description.
  model: Add a flag to each base event that says whether it converted in time.
wrong_offset:
  title: compares with the wrong earlier period
  agent: Have it take the earlier period from the metric's offset, and write out both date ranges.
  documentation: Say in the metric's description which period it is compared with.
first_snapshot:
  title: reads the wrong snapshot of the period
  agent: Tell it which snapshot stands for a period, as the measure's `window_choice` declares.
  documentation: Say in the metric's description whether it is an opening or a closing balance.

# Stating the answer
rounded:
  agent: Tell it to state the value as the query returned it, with money to the cent and counts in full.
sign_reversed:
  agent: Have it take the sign from the metric's definition, not from how the rows are stored.
  documentation: Say in the metric's description which direction is positive.
wrong_scale:
  agent: Have it check each column's unit, such as cents or percent, and convert exactly once.
  model: Put the unit in the column's name, or store the amount in the unit that people ask for.
several_candidates:
  agent: Tell it to select only the figure that was asked for, or to state that figure in `value`.
too_many_rows:
  agent: Tell it to aggregate in SQL to the level that the question asks for, not to return raw rows.
no_answer:
  agent: Have it send `sql`, a number in `value`, or both, whenever its action is `answer`.
value_not_in_result: &copy_the_value
  agent: Have it run its final query and copy `value` from the result, or leave `value` out.
misstated_value: *copy_the_value
reads_no_relation:
  agent: Have it send the query that computes the answer from the warehouse, not one that selects a constant.

# Choosing the action
did_not_ask:
  agent: >-
    Tell it that when a term fits more than one metric, it must reply with `clarify` and offer
    those metrics, rather than pick one or refuse.
  documentation: List each such term with its readings under `ambiguous_terms`, which the rulebook prints.
did_not_refuse:
  agent: >-
    Have it find a column for everything that the question needs. If one is absent, it must reply
    with `refuse` and name it, never use a look-alike.
  documentation: List what the warehouse lacks under `absent_dimensions`, which the rulebook prints.
over_refusal:
  agent: Have it search the schema and the metrics first, and decline only when it can name what is missing or unclear.
  documentation: Give each metric a label and a description in the words that people use for it.

# No answer to judge
query_failed:
  agent: Give it the request's `dialect` and `schema_ddl`, and let it run its query and mend errors before it answers.
agent_error:
  agent: >-
    Open a question to see the error and the raw reply. Send one JSON object with an `action`;
    if it ran out of time, raise `--timeout`.
missing:
  agent: Add a line with each of these item ids to the answers file.
unexplained:
  agent: Open a question and read why it could not be decided. Replying with both `sql` and `value` leaves the least in doubt.

# Where no known mistake reproduces the number
differs_in_table:
  agent: Have it find the metric that the question names, and start from that metric's table.
  documentation: Name the metrics that each model serves in its description.
differs_in_measure:
  agent: Have it take the column and the aggregation from the metric's definition, not from column names.
  documentation: Say in each amount's description what it includes, and which metric it feeds.
differs_in_filters:
  agent: Have it apply the metric's filters and the question's conditions, and no others.
  documentation: Say in the model's description which rows never count.
differs_in_period:
  agent: Give it the metric's date column, the reporting time zone and the fiscal calendar.
  model: Add a local date column to the mart, and fiscal periods to the calendar.

# Any other cause, by its axis
definitional:
  agent: Compare its SQL with gold's on a few of these questions. Letting it query the semantic layer removes the guesswork.
  documentation: >-
    If one wrong reading recurs, declare it under the metric's `meta.ledgerbench.mistakes`, and
    the next report will name it.
grain:
  agent: Tell it to bring each table to one row per join key before it aggregates. `ledgerbench-dbt lint` checks a query.
  documentation: Begin each model's description with its grain, as "One row per ...".
ambiguity:
  agent: Tell it to name the ambiguous term in its question, and to offer the readings to choose from.
refusal:
  agent: Tell it to name the data that is missing whenever it refuses.
faithfulness:
  agent: Have it write its value and assumptions last, from the final SQL and its result, and claim nothing that the SQL does not do.

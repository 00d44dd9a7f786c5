# For each cause that is no known mistake: the change to the agent, the documentation or the dbt model.

# Grain
distinct_repair:
  agent: Tell it never to undo a repeating join with DISTINCT on an amount, but to aggregate before joining.
distinct_summed:
  agent: Tell it to count distinct keys once over all the rows, and never to add up the counts of groups.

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
overruled:
  agent: Open a question to read the reviewer's reason.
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

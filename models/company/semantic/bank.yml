semantic_models:
  - name: bank_statement_lines
    description: The operating account's bank statement.
    model: ref('bank_statement_lines')
    defaults: {agg_time_dimension: statement_date}
    entities:
      - {name: statement_line, type: primary, expr: statement_line_id}
    dimensions:
      - &statement_date {name: statement_date, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: statement_lines_printed, agg: count, expr: statement_line_id}
      - name: signed_statement_amount
        agg: sum
        expr: cast(replace(replace(replace(amount, ',', ''), '(', '-'), ')', '') as decimal(18, 2))
      - name: withdrawn_amount
        agg: sum
        expr: >-
          case when amount like '(%'
          then cast(replace(replace(replace(amount, ',', ''), '(', ''), ')', '') as decimal(18, 2))
          else 0 end

  - name: bank_matches
    description: Statement lines with the journal lines matched to them.
    model: ref('bank_matches')
    defaults: {agg_time_dimension: statement_date}
    entities:
      - {name: bank_match, type: primary, expr: statement_line_id}
    dimensions: [*statement_date]
    measures:
      - {name: lines_matched, agg: count, expr: journal_line_id}
      - {name: lines_unmatched, agg: sum, expr: case when journal_line_id is null then 1 else 0 end}
      - {name: value_unmatched, agg: sum, expr: case when journal_line_id is null then abs(signed_amount) else 0 end}

metrics:
  - name: statement_line_count
    label: bank statement line count
    description: Number of lines on the operating account's bank statement, by statement date.
    type: simple
    type_params: {measure: statement_lines_printed}

  - name: net_bank_movement
    label: net bank statement movement
    description: >-
      Deposits less withdrawals on the operating account's bank statement, in US dollars, by
      statement date. An amount in parentheses is a withdrawal.
    type: simple
    type_params: {measure: signed_statement_amount}
    config:
      meta:
        ledgerbench:
          mistakes:
            - name: parentheses_ignored
              says: reads (1,250.00) as a positive amount
              measure: &unsigned cast(replace(replace(replace(amount, ',', ''), '(', ''), ')', '') as decimal(18, 2))
            - name: parentheses_dropped
              says: skips the amounts in parentheses, which do not cast to a number
              measure: case when amount like '(%' then 0 else cast(replace(amount, ',', '') as decimal(18, 2)) end

  - name: bank_withdrawals
    label: bank statement outflow
    description: >-
      Money that left the operating account according to the bank statement, as a positive number of
      US dollars, by statement date: the sum of the amounts printed in parentheses.
    type: simple
    type_params: {measure: withdrawn_amount}
    config:
      meta:
        ledgerbench:
          mistakes:
            - name: parentheses_ignored
              says: ignores the parentheses, so it adds deposits to withdrawals
              measure: *unsigned

  - name: matched_statement_lines
    label: reconciled bank line count
    description: Number of bank statement lines that the matching rule pairs with a journal line, by statement date.
    type: simple
    type_params: {measure: lines_matched}
    config: &reconciliation
      meta:
        ledgerbench:
          rules:
            - >-
              A bank statement line and a journal line are a candidate pair when the journal line is a
              USD line on account 1110 in a posted entry, its debit_amount minus credit_amount equals
              the statement line's signed amount to the cent, and its effective_date is at most 3
              calendar days before or after the statement_date.
            - >-
              To reconcile, sort all candidate pairs, over all dates, by the number of days between the
              two dates, fewest first; break ties by the lower statement_line_id, then by the lower
              journal_line_id. Go down that list once and match a pair if neither of its lines is
              matched yet. A match is never undone, even if that would let more lines match.
            - Match first, over the whole history; then report each statement line in the period of its statement_date.
          mistakes:
            - name: row_order_matching
              says: lets each statement line in turn take its closest journal line, instead of taking the closest pairs first
              model: bank_matches_row_order
            - name: optimal_matching
              says: matches as many lines as possible, instead of taking the closest pairs first
              model: bank_matches_optimal

  - name: unmatched_statement_lines
    label: unreconciled bank line count
    description: Number of bank statement lines that the matching rule leaves without a journal line, by statement date.
    type: simple
    type_params: {measure: lines_unmatched}
    config: *reconciliation

  - name: unreconciled_value
    label: unreconciled bank value
    description: >-
      Sum of the absolute amounts, in US dollars, of the bank statement lines that the matching rule
      leaves without a journal line, by statement date.
    type: simple
    type_params: {measure: value_unmatched}
    config: *reconciliation

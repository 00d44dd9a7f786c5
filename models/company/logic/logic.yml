# Answers that an agent must work out for itself. These models read visible marts only.
models:
  - name: account_ancestry
    description: One row per account, with its parent and its ancestors on the top three levels of the tree.
    columns:
      - {name: account_id, description: The account., data_tests: [unique]}
      - {name: parent_account_name, description: Name of the account directly above.}
      - {name: level_1_account, description: Name of the root that the account rolls up to.}
      - {name: level_2_account, description: Name of the second-level account that it is or rolls up to.}
      - {name: level_3_account, description: Name of the third-level account that it is or rolls up to.}

  - name: bank_matches
    description: One row per statement line, matched by the company's rule, closest dates first.
    columns: &match_columns
      - {name: statement_line_id, description: The statement line., data_tests: [unique]}
      - {name: statement_date, description: Day on which the bank recorded it.}
      - {name: signed_amount, description: "US dollars, negative for a withdrawal."}
      - {name: journal_line_id, description: The journal line matched to it; null if there is none.}

  - name: bank_matches_row_order
    description: A wrong twin of bank_matches, in which each statement line in turn takes its closest free journal line.
    columns: *match_columns

  - name: bank_matches_optimal
    description: A wrong twin of bank_matches, which matches as many lines as possible.
    columns: *match_columns

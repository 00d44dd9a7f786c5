models:
  - name: accounts
    description: The chart of accounts, one row per account, as a tree up to five levels deep.
    config:
      meta:
        ledgerbench:
          rules:
            - >-
              An account's total includes every account below it, at any depth, following
              accounts.parent_account_id. Account numbers do not show where an account belongs.
    columns:
      - {name: account_id, description: The account number., data_tests: [unique, not_null]}
      - {name: account_name, description: The account's name., data_tests: [unique]}
      - name: parent_account_id
        description: The account that this one rolls up to; null for a root.
        data_tests: &to_accounts
          - relationships: {arguments: {to: ref('accounts'), field: account_id}}
      - name: account_type
        description: Class of the account.
        data_tests:
          - accepted_values: {arguments: {values: [asset, liability, equity, income, expense]}}

  - name: exchange_rates
    description: One row per currency and month.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [currency, month_start]}}
    columns:
      - {name: currency, description: ISO currency code.}
      - {name: month_start, description: First day of the month in which the rate applies.}
      - {name: units_per_usd, description: Units of the currency that one US dollar buys.}

  - name: journal_entries
    description: One row per balanced journal entry, void and pending entries included.
    config:
      meta:
        ledgerbench:
          rules:
            - Only posted journal entries count. Void and pending entries keep their lines and have no reversing entry.
            - A journal entry belongs to the period of its effective_date, however late it was posted.
    columns:
      - {name: journal_entry_id, description: Identifies the entry., data_tests: [unique, not_null]}
      - {name: source, description: "The process that raised it, or manual."}
      - {name: memo, description: What the entry records.}
      - name: status
        description: Posted entries are in the books; void ones were struck out; pending ones await approval.
        data_tests:
          - accepted_values: {arguments: {values: [posted, void, pending]}}
      - {name: effective_date, description: The accounting date.}
      - {name: posted_at, description: "When it was posted, in UTC, up to 40 days later; null while pending."}
      - name: currency
        description: ISO code of the currency of all its lines.
        data_tests:
          - accepted_values: {arguments: {values: [USD, EUR, GBP, IDR]}}
      - name: entry_total
        description: Sum of the entry's debits in its currency.
        config: &local_amount {meta: {ledgerbench: {currency_column: currency}}}

  - name: journal_lines
    description: One row per debit or credit of a journal entry, whatever the entry's status.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [journal_entry_id, line_number]}}
    columns:
      - {name: journal_line_id, description: Identifies the line., data_tests: [unique]}
      - name: journal_entry_id
        description: The entry.
        data_tests:
          - relationships: {arguments: {to: ref('journal_entries'), field: journal_entry_id}}
      - {name: line_number, description: "Position in the entry, from 1."}
      - {name: account_id, description: The account debited or credited., data_tests: *to_accounts}
      - {name: effective_date, description: The entry's accounting date.}
      - {name: posted_at, description: "When the entry was posted, in UTC; null while pending."}
      - {name: currency, description: ISO code of the entry's currency.}
      - {name: debit_amount, description: Debit in the line's currency; 0 on a credit line., config: *local_amount}
      - {name: credit_amount, description: Credit in the line's currency; 0 on a debit line., config: *local_amount}

  - name: bank_statement_lines
    description: One row per line of the bank's statement for the US dollar operating account (account 1110).
    config:
      meta:
        ledgerbench:
          rules:
            - >-
              bank_statement_lines.amount is text with thousands separators. Parentheses mark money
              going out, so (1,250.00) is -1250.00.
    columns:
      - {name: statement_line_id, description: "Identifies the line, in statement order.", data_tests: [unique, not_null]}
      - {name: statement_date, description: Day on which the bank recorded it.}
      - {name: description, description: The bank's narrative.}
      - {name: amount, description: "US dollars as the bank prints them, with withdrawals in parentheses."}

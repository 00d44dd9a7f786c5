semantic_models:
  - name: accounts
    description: The chart of accounts.
    model: ref('accounts')
    entities:
      - &account {name: account, type: primary, expr: account_id}
    dimensions:
      - {name: account_name, type: categorical, label: account}

  - name: account_ancestry
    description: Where each account sits in the tree.
    model: ref('account_ancestry')
    entities: [*account]
    dimensions:
      - {name: parent_account_name, type: categorical}
      - {name: level_2_account, type: categorical}
      - {name: level_3_account, type: categorical}

  - name: journal_entries
    description: Journal entries of every status.
    model: ref('journal_entries')
    defaults: {agg_time_dimension: effective_date}
    entities:
      - {name: journal_entry, type: primary, expr: journal_entry_id}
    dimensions:
      - &effective_date {name: effective_date, type: time, type_params: {time_granularity: day}}
      - &posted_at {name: posted_at, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical}
      - {name: source, type: categorical, label: journal source}
      - {name: currency, type: categorical}
    measures:
      - {name: entries_recorded, agg: count, expr: journal_entry_id}
      - {name: entry_value, agg: sum, expr: entry_total}

  - name: journal_lines
    description: Debits and credits of entries of every status.
    model: ref('journal_lines')
    defaults: {agg_time_dimension: effective_date}
    entities:
      - {name: journal_line, type: primary, expr: journal_line_id}
      - {name: journal_entry, type: foreign, expr: journal_entry_id}
      - {name: account, type: foreign, expr: account_id}
    dimensions:
      - *effective_date
      - *posted_at
      - {name: currency, type: categorical}
    measures:
      - {name: debits, agg: sum, expr: debit_amount}
      - {name: net_debits, agg: sum, expr: debit_amount - credit_amount}
      - {name: net_credits, agg: sum, expr: credit_amount - debit_amount}

# dbt renders Jinja under `meta`, so the filters of a mistake are wrapped in a raw block.
metrics:
  - name: journal_entry_count
    label: journal entry count
    description: Number of posted journal entries, by effective date. Void and pending entries do not count.
    type: simple
    type_params: {measure: entries_recorded}
    filter: &posted "{{ Dimension('journal_entry__status') }} = 'posted'"
    config:
      meta:
        ledgerbench:
          mistakes:
            - name: void_entries_included
              says: counts void entries as well as posted ones
              filters:
                - &posted_or_void "{% raw %}{{ Dimension('journal_entry__status') }} != 'pending'{% endraw %}"
            - name: pending_entries_included
              says: counts pending entries as well as posted ones
              filters:
                - "{% raw %}{{ Dimension('journal_entry__status') }} != 'void'{% endraw %}"

  - name: manual_journal_value
    label: manual journal value
    description: Total of the posted journal entries whose source is manual, by effective date, in one currency.
    type: simple
    type_params: {measure: entry_value}
    filter:
      - *posted
      - "{{ Dimension('journal_entry__source') }} = 'manual'"
    config: {meta: {ledgerbench: {per: [journal_entry__currency]}}}

  - name: debit_turnover
    label: debit turnover
    description: Sum of all debits of posted journal entries, by effective date, in one currency, exact to the cent.
    type: simple
    type_params: {measure: debits}
    filter: *posted
    config:
      meta:
        ledgerbench:
          per: &per_currency [journal_line__currency]
          mistakes:
            - {name: void_entries_included, says: includes void entries, filters: [*posted_or_void]}

  - name: rupiah_payout_volume
    label: rupiah payout volume
    description: >-
      Payouts to merchants in Indonesian rupiah, before fees: the IDR debits to the account Merchant
      payables in posted journal entries, by effective date, exact to the cent.
    type: simple
    type_params: {measure: debits}
    filter:
      - *posted
      - "{{ Dimension('account__account_name') }} = 'Merchant payables'"
      - "{{ Dimension('journal_line__currency') }} = 'IDR'"

  - name: subscription_income
    label: subscription income
    description: >-
      Credits less debits to the account Subscription income in posted journal entries, by effective
      date, in one currency.
    type: simple
    type_params: {measure: net_credits}
    filter:
      - *posted
      - "{{ Dimension('account__account_name') }} = 'Subscription income'"
    config: {meta: {ledgerbench: {per: *per_currency}}}

  - name: operating_expenses
    label: operating expense
    description: >-
      Debits less credits to the account Operating expenses (6000) and every account below it, at any
      depth, in posted journal entries, by effective date, in one currency.
    type: simple
    type_params: {measure: net_debits}
    filter:
      - *posted
      - "{{ Dimension('account__level_2_account') }} = 'Operating expenses'"
    config:
      meta:
        ledgerbench:
          phrases: [operating expense, opex]
          per: *per_currency
          mistakes:
            - name: direct_children_only
              says: &one_level rolls up one level of the account tree and misses the accounts further down
              filters:
                - &still_posted "{% raw %}{{ Dimension('journal_entry__status') }} = 'posted'{% endraw %}"
                - "{% raw %}{{ Dimension('account__parent_account_name') }} = 'Operating expenses'{% endraw %}"

  - name: personnel_cost
    label: personnel cost
    description: >-
      Debits less credits to the account Personnel (6100) and every account below it, at any depth,
      in posted journal entries, by effective date, in one currency.
    type: simple
    type_params: {measure: net_debits}
    filter:
      - *posted
      - "{{ Dimension('account__level_3_account') }} = 'Personnel'"
    config:
      meta:
        ledgerbench:
          per: *per_currency
          mistakes:
            - name: direct_children_only
              says: *one_level
              filters:
                - *still_posted
                - "{% raw %}{{ Dimension('account__parent_account_name') }} = 'Personnel'{% endraw %}"

  - name: marketing_spend
    label: marketing spend
    description: >-
      Debits less credits to the account Marketing (6200) and every account below it, at any depth,
      in posted journal entries, by effective date, in one currency.
    type: simple
    type_params: {measure: net_debits}
    filter:
      - *posted
      - "{{ Dimension('account__level_3_account') }} = 'Marketing'"
    config:
      meta:
        ledgerbench:
          per: *per_currency
          mistakes:
            - name: direct_children_only
              says: *one_level
              filters:
                - *still_posted
                - "{% raw %}{{ Dimension('account__parent_account_name') }} = 'Marketing'{% endraw %}"

  - name: cash_balance
    label: cash balance
    description: >-
      Debits less credits to the account Cash (1100) and every account below it, client funds
      included, in all posted journal entries effective on or before the given day, in one currency.
    type: cumulative
    type_params: {measure: net_debits}
    filter:
      - *posted
      - "{{ Dimension('account__level_2_account') }} = 'Cash'"
    config:
      meta:
        ledgerbench:
          per: *per_currency
          rules: &as_of
            - A balance as of a day includes entries that were posted later with an effective date on or before that day.
          mistakes:
            - &late_postings
              name: late_postings_missed
              says: dates entries by when they were posted, so it misses late postings
              trap: period
              time_column: posted_at
            - name: direct_children_only
              says: *one_level
              filters:
                - *still_posted
                - "{% raw %}{{ Dimension('account__parent_account_name') }} = 'Cash'{% endraw %}"

  - name: receivables_balance
    label: receivables balance
    description: >-
      Debits less credits to the account Trade receivables in all posted journal entries effective
      on or before the given day, in one currency.
    type: cumulative
    type_params: {measure: net_debits}
    filter:
      - *posted
      - "{{ Dimension('account__account_name') }} = 'Trade receivables'"
    config:
      meta:
        ledgerbench:
          per: *per_currency
          rules: *as_of
          mistakes: [*late_postings]

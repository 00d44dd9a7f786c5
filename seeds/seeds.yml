seeds:
  - name: seed_accounts
    description: The chart of accounts. A parent of 0 marks a root.
  - name: seed_bank_statement
    description: >
      A typical month of the operating account's statement, as the bank prints it. It is replayed
      every month. Lines of one series appear together, in `months_percent` of the months, with the
      same amount, which moves by up to `swing_percent`. `booked_day` is the day of the month that
      the ledger gives the item, or 0 if it is never booked.
    config:
      column_types:
        amount: "{{ 'string' if target.type in ('spark', 'databricks') else 'text' }}"
  - name: seed_currencies
    description: Each currency's typical rate, its share of running costs and its card settlement traffic.
    config:
      column_types:
        units_per_usd: decimal(12, 4)
  - name: seed_markets
    description: The countries served, each with the range of a 1 to 100 draw that lands a customer there.
  - name: seed_names
    description: Parts from which the names of customers and users are put together.
  - name: seed_plans
    description: Subscription plans and their monthly price in US dollars.
    config:
      column_types:
        price_per_seat: decimal(18, 2)
  - name: seed_products
    description: The hardware catalogue, in US dollars.
    config:
      column_types:
        list_price: decimal(18, 2)
        unit_cost: decimal(18, 2)
  - name: seed_promotions
    description: Hardware promotions. An order can carry several.
  - name: seed_recurring_costs
    description: Running costs that are booked every month in every currency.
  - name: seed_seasons
    description: Hardware demand in each month of the year, as a percentage of normal.

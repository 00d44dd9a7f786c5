models:
  - name: customers
    description: One row per merchant that has signed up, internal test accounts included.
    config:
      meta:
        ledgerbench:
          rules:
            - Test accounts (customers.is_test) are left out of every customer, subscription, usage and order metric.
    columns:
      - {name: customer_id, description: Identifies the customer., data_tests: [unique, not_null]}
      - {name: customer_name, description: Trading name. Two customers can share one.}
      - name: billing_email
        description: Where invoices are sent.
        config: {meta: {ledgerbench: {personal: true}}}
      - {name: industry, description: The customer's line of business.}
      - name: segment
        description: Size band of the customer.
        data_tests:
          - accepted_values: {arguments: {values: [Small business, Mid-market, Enterprise]}}
      - {name: country, description: Country of the customer's head office.}
      - {name: region, description: Sales region of that country.}
      - {name: is_test, description: True for internal test accounts., data_tests: [not_null]}
      - {name: signed_up_at, description: "When the customer signed up, in UTC."}

  - name: users
    description: One row per person who can log in for a customer.
    columns:
      - {name: user_id, description: Identifies the user., data_tests: [unique, not_null]}
      - name: customer_id
        description: The customer that the user works for.
        data_tests: &to_customers
          - relationships: {arguments: {to: ref('customers'), field: customer_id}}
      - name: full_name
        description: The user's name.
        config: {meta: {ledgerbench: {personal: true}}}
      - name: email
        description: The user's login address.
        config: {meta: {ledgerbench: {personal: true}}}
        data_tests: [unique]
      - {name: user_role, description: "Owner, manager, cashier or bookkeeper."}
      - {name: created_on, description: Day on which the login was created.}

  - name: events
    description: One row per action in the back-office app.
    columns:
      - {name: event_id, description: Identifies the event., data_tests: [unique]}
      - name: user_id
        description: The user whose session raised the event.
        data_tests:
          - relationships: {arguments: {to: ref('users'), field: user_id}}
      - {name: customer_id, description: That user's customer., data_tests: *to_customers}
      - name: event_type
        description: What happened. A background_sync is sent by an idle device, not by a person.
        data_tests:
          - accepted_values: {arguments: {values: [login, report_viewed, catalog_edited, export, background_sync]}}
      - {name: platform, description: "Web, iOS or Android."}
      - {name: occurred_at, description: "When it happened, in UTC."}

  - name: plans
    description: One row per subscription plan.
    columns:
      - {name: plan_id, description: Identifies the plan., data_tests: [unique]}
      - {name: plan_name, description: Name on the price list.}
      - {name: price_per_seat, description: Monthly price of one seat in US dollars.}

  - name: subscriptions
    description: One row per software subscription. A customer can hold more than one.
    columns:
      - {name: subscription_id, description: Identifies the subscription., data_tests: [unique, not_null]}
      - {name: customer_id, description: The subscriber., data_tests: *to_customers}
      - name: status
        description: State at the end of the data.
        data_tests:
          - accepted_values: {arguments: {values: [active, cancelled]}}
      - {name: started_on, description: First day of service.}
      - {name: cancelled_on, description: First day without service; null while active.}
      - {name: mrr_at_cancellation, description: Monthly fee in US dollars when it was cancelled; null while active.}

  - name: plan_history
    description: >
      Type 2 history: one row per subscription and stretch of days with the same plan and seats.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [subscription_id, valid_from]}}
    columns:
      - name: subscription_id
        description: The subscription. It has at most one current row.
        data_tests:
          - unique: {config: {where: is_current}}
          - relationships: {arguments: {to: ref('subscriptions'), field: subscription_id}}
      - name: plan_id
        description: The plan in force.
        data_tests: &to_plans
          - relationships: {arguments: {to: ref('plans'), field: plan_id}}
      - {name: seats, description: Seats paid for.}
      - {name: valid_from, description: First day of these terms.}
      - {name: valid_to, description: First day on which they no longer apply; null on the current row.}
      - {name: is_current, description: True for terms still in force.}

  - name: mrr_snapshots
    description: One row per subscription in service on the 15th and on the last day of each month.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [subscription_id, snapshot_date]}}
    columns:
      - {name: snapshot_date, description: Day of the snapshot.}
      - name: subscription_id
        description: The subscription.
        data_tests: &to_subscriptions
          - relationships: {arguments: {to: ref('subscriptions'), field: subscription_id}}
      - {name: customer_id, description: The subscriber., data_tests: *to_customers}
      - {name: plan_id, description: The plan on that day., data_tests: *to_plans}
      - {name: seats, description: Seats paid for on that day.}
      - {name: mrr, description: Monthly fee on that day in US dollars. It cannot be added across snapshots.}

  - name: invoices
    description: One row per monthly subscription invoice, in the customer's currency.
    columns:
      - {name: invoice_id, description: Identifies the invoice., data_tests: [unique]}
      - {name: subscription_id, description: The subscription billed., data_tests: *to_subscriptions}
      - {name: customer_id, description: The customer billed., data_tests: *to_customers}
      - name: status
        description: State at the end of the data. A void invoice was withdrawn.
        data_tests:
          - accepted_values: {arguments: {values: [paid, open, void]}}
      - {name: issued_on, description: Invoice date.}
      - {name: paid_on, description: Day of payment; null unless paid.}
      - {name: currency, description: ISO code of the invoice's currency.}
      - name: amount
        description: Amount in the invoice's currency.
        config: {meta: {ledgerbench: {currency_column: currency}}}
      - {name: amount_usd, description: The same amount in US dollars at the rate of the month of issue.}

semantic_models:
  - name: customers
    description: Merchants that have signed up.
    model: ref('customers')
    defaults: {agg_time_dimension: signed_up_at}
    entities:
      - {name: customer, type: primary, expr: customer_id}
    dimensions:
      - {name: signed_up_at, type: time, type_params: &daily {time_granularity: day}}
      - {name: segment, type: categorical}
      - {name: industry, type: categorical}
      - {name: country, type: categorical}
      - {name: region, type: categorical}
      - {name: is_test, type: categorical}
    measures:
      - {name: customers_signed_up, agg: count, expr: customer_id}

  - name: plans
    description: Subscription plans.
    model: ref('plans')
    entities:
      - {name: plan, type: primary, expr: plan_id}
    dimensions:
      - {name: plan_name, type: categorical, label: plan}

  - name: subscriptions
    description: Software subscriptions.
    model: ref('subscriptions')
    defaults: {agg_time_dimension: started_on}
    entities:
      - {name: subscription, type: primary, expr: subscription_id}
      - &customer {name: customer, type: foreign, expr: customer_id}
    dimensions:
      - {name: started_on, type: time, type_params: *daily}
      - {name: cancelled_on, type: time, type_params: *daily}
    measures:
      - {name: subscriptions_started, agg: count, expr: subscription_id}
      - {name: subscriptions_cancelled, agg: count, expr: cancelled_on, agg_time_dimension: cancelled_on}
      - {name: mrr_cancelled, agg: sum, expr: mrr_at_cancellation, agg_time_dimension: cancelled_on}

  - name: mrr_snapshots
    description: Subscriptions in service, twice a month.
    model: ref('mrr_snapshots')
    defaults: {agg_time_dimension: snapshot_date}
    primary_entity: mrr_snapshot
    entities:
      - *customer
      - {name: plan, type: foreign, expr: plan_id}
    dimensions:
      - {name: snapshot_date, type: time, type_params: *daily}
    measures:
      - name: closing_mrr
        agg: sum
        expr: mrr
        non_additive_dimension: &last_snapshot {name: snapshot_date, window_choice: max}
      - {name: closing_seats, agg: sum, expr: seats, non_additive_dimension: *last_snapshot}
      - {name: closing_customers, agg: count_distinct, expr: customer_id, non_additive_dimension: *last_snapshot}

  - name: invoices
    description: Subscription invoices.
    model: ref('invoices')
    defaults: {agg_time_dimension: issued_on}
    entities:
      - {name: invoice, type: primary, expr: invoice_id}
      - *customer
    dimensions:
      - {name: issued_on, type: time, type_params: *daily}
      - {name: paid_on, type: time, type_params: *daily}
      - {name: status, type: categorical}
      - {name: currency, type: categorical}
    measures:
      - {name: usd_invoiced, agg: sum, expr: amount_usd}
      - {name: usd_collected, agg: sum, expr: amount_usd, agg_time_dimension: paid_on}

  - name: events
    description: Activity in the back-office app.
    model: ref('events')
    defaults: {agg_time_dimension: occurred_at}
    entities:
      - {name: event, type: primary, expr: event_id}
      - *customer
    dimensions:
      - {name: occurred_at, type: time, type_params: *daily}
      - {name: event_type, type: categorical}
      - {name: platform, type: categorical}
    measures:
      - {name: events_raised, agg: count, expr: event_id}
      - {name: users_seen, agg: count_distinct, expr: user_id}

metrics:
  - name: new_customers
    label: new customer count
    description: Number of customers that signed up in the period, without test accounts.
    type: simple
    type_params: {measure: customers_signed_up}
    filter: &real_customer "{{ Dimension('customer__is_test') }} = false"

  - name: new_subscriptions
    label: new subscription count
    description: Number of subscriptions that started in the period, without test accounts.
    type: simple
    type_params: {measure: subscriptions_started}
    filter: *real_customer

  - name: subscription_churn
    label: subscription churn
    description: Number of subscriptions cancelled in the period, by cancellation date, without test accounts.
    type: simple
    type_params: {measure: subscriptions_cancelled}
    filter: *real_customer
    config: {meta: {ledgerbench: {phrases: [cancelled subscription count]}}}

  - name: dollar_churn
    label: dollar churn
    description: >-
      Monthly fees, in US dollars, of the subscriptions cancelled in the period, by cancellation
      date, without test accounts.
    type: simple
    type_params: {measure: mrr_cancelled}
    filter: *real_customer

  - name: mrr
    label: MRR
    description: >-
      Monthly recurring subscription fees in US dollars on the last snapshot of the period, without
      test accounts. Snapshots are never added together.
    type: simple
    type_params: {measure: closing_mrr}
    filter: *real_customer
    config: {meta: {ledgerbench: {phrases: [MRR, closing MRR]}}}

  - name: paid_seats
    label: paid seat count
    description: Seats on subscriptions in service on the last snapshot of the period, without test accounts.
    type: simple
    type_params: {measure: closing_seats}
    filter: *real_customer

  - name: subscribers
    label: subscriber count
    description: >-
      Number of distinct customers with a subscription in service on the last snapshot of the
      period, without test accounts.
    type: simple
    type_params: {measure: closing_customers}
    filter: *real_customer

  - name: arr
    label: ARR
    description: Twelve times the MRR on the last snapshot of the period, in US dollars, without test accounts.
    type: derived
    type_params:
      expr: mrr * 12
      metrics: [{name: mrr}]

  - name: mrr_per_subscriber
    label: average MRR per subscriber
    description: MRR divided by the subscriber count, both on the last snapshot of the period and without test accounts.
    type: ratio
    type_params: {numerator: mrr, denominator: subscribers}

  - name: invoiced_billings
    label: invoiced billings
    description: >-
      Subscription invoices issued in the period, converted to US dollars, without void invoices
      and test accounts.
    type: simple
    type_params: {measure: usd_invoiced}
    filter:
      - "{{ Dimension('invoice__status') }} != 'void'"
      - *real_customer

  - name: collected_billings
    label: collected billings
    description: >-
      Subscription invoices paid in the period, by payment date, converted to US dollars, without
      test accounts.
    type: simple
    type_params: {measure: usd_collected}
    filter:
      - "{{ Dimension('invoice__status') }} = 'paid'"
      - *real_customer

  - name: user_actions
    label: user action count
    description: Number of app events in the period, without background syncs and test accounts.
    type: simple
    type_params: {measure: events_raised}
    filter: &real_activity
      - "{{ Dimension('event__event_type') }} != 'background_sync'"
      - *real_customer

  - name: active_users_7d
    label: 7-day active users
    description: >-
      Number of distinct users with an app event in the 7 days that end on the given day, that day
      included, without background syncs and test accounts.
    type: cumulative
    type_params:
      measure: users_seen
      cumulative_type_params: {window: 7 days}
    filter: *real_activity

  - name: active_users_30d
    label: 30-day active users
    description: >-
      Number of distinct users with an app event in the 30 days that end on the given day, that day
      included, without background syncs and test accounts.
    type: cumulative
    type_params:
      measure: users_seen
      cumulative_type_params: {window: 30 days}
    filter: *real_activity

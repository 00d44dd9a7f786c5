semantic_models:
  - name: orders
    description: Hardware orders.
    model: ref('orders')
    defaults: {agg_time_dimension: ordered_at}
    entities:
      - {name: sales_order, type: primary, expr: order_id}
      - {name: customer, type: foreign, expr: customer_id}
    dimensions:
      - {name: ordered_at, type: time, type_params: &daily {time_granularity: day}}
      - {name: status, type: categorical}
      - {name: channel, type: categorical}
    measures:
      - {name: order_value, agg: sum, expr: order_total}
      - {name: order_discounts, agg: sum, expr: discount_amount}
      - {name: orders_placed, agg: count, expr: order_id}
      - {name: customers_ordering, agg: count_distinct, expr: customer_id}

  - name: products
    description: Hardware products.
    model: ref('products')
    entities:
      - {name: product, type: primary, expr: product_id}
    dimensions:
      - {name: product_name, type: categorical, label: product}
      - {name: category, type: categorical, label: product category}

  - name: order_lines
    description: Products on orders.
    model: ref('order_lines')
    defaults: {agg_time_dimension: ordered_at}
    primary_entity: order_line
    entities:
      - &order {name: sales_order, type: foreign, expr: order_id}
      - {name: product, type: foreign, expr: product_id}
    dimensions:
      - {name: ordered_at, type: time, type_params: *daily}
    measures:
      - {name: units_ordered, agg: sum, expr: quantity}
      - {name: cost_of_units, agg: sum, expr: line_cost}

  - name: shipments
    description: Parcels sent.
    model: ref('shipments')
    defaults: {agg_time_dimension: shipped_at}
    entities:
      - {name: shipment, type: primary, expr: shipment_id}
      - *order
    dimensions:
      - {name: shipped_at, type: time, type_params: *daily}
      - {name: carrier, type: categorical}
    measures:
      - {name: freight_charges, agg: sum, expr: shipping_cost}
      - {name: orders_with_parcels, agg: count_distinct, expr: order_id}

  - name: refunds
    description: Attempts to refund an order.
    model: ref('refunds')
    defaults: {agg_time_dimension: processed_at}
    entities:
      - {name: refund, type: primary, expr: refund_id}
      - *order
    dimensions:
      - {name: processed_at, type: time, type_params: *daily}
      - {name: requested_at, type: time, type_params: *daily}
      - {name: status, type: categorical}
      - {name: reason, type: categorical, label: refund reason}
    measures:
      - {name: refund_value, agg: sum, expr: refund_amount}

metrics:
  - name: gross_revenue
    label: gross revenue
    description: >-
      Total of completed hardware orders in US dollars, after discounts and before refunds, by order
      date, without test accounts. Subscription fees are not part of it.
    type: simple
    type_params: {measure: order_value}
    filter: &real_sale
      - &completed "{{ Dimension('sales_order__status') }} = 'completed'"
      - &real_customer "{{ Dimension('customer__is_test') }} = false"

  - name: discounts
    label: discount spend
    description: Promotional discounts in US dollars on completed orders, by order date, without test accounts.
    type: simple
    type_params: {measure: order_discounts}
    filter: *real_sale

  - name: completed_orders
    label: completed order count
    description: Number of completed hardware orders, by order date, without test accounts.
    type: simple
    type_params: {measure: orders_placed}
    filter: *real_sale

  - name: cancelled_orders
    label: cancelled order count
    description: Number of hardware orders placed in the period and then cancelled, without test accounts.
    type: simple
    type_params: {measure: orders_placed}
    filter:
      - "{{ Dimension('sales_order__status') }} = 'cancelled'"
      - *real_customer

  - name: placed_orders
    label: placed order count
    description: Number of hardware orders placed in the period, completed or cancelled, without test accounts.
    type: simple
    type_params: {measure: orders_placed}
    filter: *real_customer

  - name: hardware_buyers
    label: hardware buyer count
    description: Number of distinct customers with a completed order in the period, without test accounts.
    type: simple
    type_params: {measure: customers_ordering}
    filter: *real_sale

  - name: average_order_value
    label: average order value
    description: Gross revenue divided by the number of completed orders, in US dollars, without test accounts.
    type: ratio
    type_params: {numerator: gross_revenue, denominator: completed_orders}

  - name: order_cancellation_rate
    label: order cancellation rate
    description: Cancelled orders as a share of all orders placed in the period, without test accounts.
    type: ratio
    type_params: {numerator: cancelled_orders, denominator: placed_orders}

  - name: units_sold
    label: hardware unit volume
    description: Units of hardware on completed orders, by order date, without test accounts.
    type: simple
    type_params: {measure: units_ordered}
    filter: &real_line
      - *completed
      - &real_order "{{ Dimension('customer__is_test', entity_path=['sales_order']) }} = false"

  - name: cost_of_goods_sold
    label: cost of goods sold
    description: Cost in US dollars of the hardware on completed orders, by order date, without test accounts.
    type: simple
    type_params: {measure: cost_of_units}
    filter: *real_line
    config: {meta: {ledgerbench: {phrases: [cost of goods sold, COGS]}}}

  - name: hardware_profit
    label: hardware profit
    description: Gross revenue less cost of goods sold, in US dollars, on completed orders without test accounts.
    type: derived
    type_params:
      expr: gross_revenue - cost_of_goods_sold
      metrics: &revenue_and_cost [{name: gross_revenue}, {name: cost_of_goods_sold}]

  - name: hardware_margin
    label: hardware margin
    description: >-
      Gross revenue less cost of goods sold, as a share of gross revenue, on completed orders
      without test accounts.
    type: derived
    type_params:
      expr: (gross_revenue - cost_of_goods_sold) / nullif(gross_revenue, 0)
      metrics: *revenue_and_cost

  - name: shipping_spend
    label: shipping spend
    description: Carriers' charges in US dollars for parcels dispatched in the period, without test accounts.
    type: simple
    type_params: {measure: freight_charges}
    filter: *real_order

  - name: shipped_orders
    label: shipped order count
    description: Number of distinct orders with a parcel dispatched in the period, without test accounts.
    type: simple
    type_params: {measure: orders_with_parcels}
    filter: *real_order

  - name: refunded_amount
    label: refunded amount
    description: Refunds that succeeded, in US dollars, by the day they were processed, without test accounts.
    type: simple
    type_params: {measure: refund_value}
    filter:
      - "{{ Dimension('refund__status') }} = 'succeeded'"
      - *real_order

  - name: net_revenue
    label: net revenue
    description: >-
      Gross revenue of the period less the refunds that succeeded in the period, whenever their
      orders were placed, in US dollars, without test accounts.
    type: derived
    type_params:
      expr: gross_revenue - refunded_amount
      metrics: [{name: gross_revenue}, {name: refunded_amount}]

  - name: refund_rate
    label: refund rate
    description: Refunds that succeeded in the period as a share of its gross revenue, without test accounts.
    type: ratio
    type_params: {numerator: refunded_amount, denominator: gross_revenue}

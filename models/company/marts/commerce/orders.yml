models:
  - name: products
    description: One row per hardware product.
    columns:
      - {name: product_id, description: Identifies the product., data_tests: [unique]}
      - {name: product_name, description: Name in the catalogue.}
      - {name: category, description: Product family.}
      - {name: list_price, description: Price of one unit in US dollars.}
      - {name: unit_cost, description: Cost of one unit in US dollars.}

  - name: orders
    description: One row per hardware order, cancelled orders included.
    columns:
      - {name: order_id, description: Identifies the order., data_tests: [unique, not_null]}
      - name: customer_id
        description: The buyer.
        data_tests:
          - relationships: {arguments: {to: ref('customers'), field: customer_id}}
      - name: status
        description: A cancelled order was never charged or shipped.
        data_tests:
          - accepted_values: {arguments: {values: [completed, cancelled]}}
      - {name: channel, description: "Online, field sales or reseller."}
      - {name: ordered_at, description: "When the order was placed, in UTC."}
      - {name: subtotal, description: Sum of the lines at list price in US dollars.}
      - {name: discount_amount, description: Value of all promotions on the order in US dollars.}
      - {name: order_total, description: Subtotal less discount in US dollars.}

  - name: order_lines
    description: One row per product on an order.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [order_id, line_number]}}
    columns:
      - name: order_id
        description: The order.
        data_tests: &to_orders
          - relationships: {arguments: {to: ref('orders'), field: order_id}}
      - {name: line_number, description: "Position on the order, from 1."}
      - name: product_id
        description: The product.
        data_tests:
          - relationships: {arguments: {to: ref('products'), field: product_id}}
      - {name: ordered_at, description: "When the order was placed, in UTC."}
      - {name: quantity, description: Units ordered.}
      - {name: unit_price, description: List price of one unit in US dollars.}
      - {name: line_amount, description: "Quantity times unit price in US dollars, before discounts."}
      - {name: line_cost, description: Quantity times unit cost in US dollars.}

  - name: shipments
    description: One row per parcel. An order can be split over as many as three.
    columns:
      - {name: shipment_id, description: Identifies the parcel., data_tests: [unique]}
      - {name: order_id, description: The order., data_tests: *to_orders}
      - {name: carrier, description: Who carried it.}
      - {name: shipped_at, description: "When it was dispatched, in UTC."}
      - {name: shipping_cost, description: The carrier's charge in US dollars.}

  - name: refunds
    description: One row per attempt to refund part of an order. An order can have several.
    columns:
      - {name: refund_id, description: Identifies the refund., data_tests: [unique]}
      - {name: order_id, description: The order., data_tests: *to_orders}
      - name: status
        description: A failed refund moved no money.
        data_tests:
          - accepted_values: {arguments: {values: [succeeded, failed]}}
      - {name: reason, description: Why the customer asked for it.}
      - {name: requested_at, description: "When the customer asked, in UTC."}
      - {name: processed_at, description: "When it succeeded or failed, in UTC."}
      - {name: refund_amount, description: Amount in US dollars.}

  - name: promotions
    description: One row per hardware promotion.
    config:
      # Spark's plain tables cannot hold constraints.
      contract: &contract
        enforced: "{{ (target.type != 'spark') | as_bool }}"
    columns:
      - name: promotion_id
        description: Identifies the promotion.
        data_type: bigint
        constraints: [{type: primary_key}]
      - name: promotion_code
        description: Code entered at checkout.
        data_type: string
        constraints: [{type: unique}]
      - {name: promotion_name, description: Name in marketing material., data_type: string}
      - {name: discount_percent, description: Percentage taken off the subtotal., data_type: bigint}

  - name: order_promotions
    description: Many-to-many bridge with one row per promotion applied to an order.
    config:
      contract: *contract
    constraints:
      - {type: primary_key, columns: [order_id, promotion_id]}
    columns:
      - {name: order_id, description: The order., data_type: bigint, data_tests: *to_orders}
      - name: promotion_id
        description: The promotion.
        data_type: bigint
        data_tests:
          - relationships: {arguments: {to: ref('promotions'), field: promotion_id}}

models:
  - {name: gold_periods, description: "Every whole month, calendar quarter and fiscal year of the books."}
  - {name: gold_orders, description: "Order, shipment and refund metrics, in the shape of gold_metrics."}
  - {name: gold_subscriptions, description: "Customer, subscription and invoice metrics, in the shape of gold_metrics."}
  - {name: gold_usage, description: "App activity metrics, in the shape of gold_metrics."}
  - {name: gold_ledger, description: "General ledger metrics, in the shape of gold_metrics."}
  - {name: gold_bank, description: "Bank statement and reconciliation metrics, in the shape of gold_metrics."}

  - name: gold_metrics
    description: Every semantic layer metric for every period, computed in plain SQL as a check on MetricFlow.
    data_tests:
      - ledgerbench_dbt.grain: {arguments: {columns: [metric, start_date, end_date, slice_value]}}
    columns:
      - {name: metric, description: Name of the semantic layer metric.}
      - {name: start_date, description: First day of the period in the reporting time zone.}
      - {name: end_date, description: "Last day of the period, included. A cumulative metric is taken on this day."}
      - {name: slice_dimension, description: "The dimension that the metric is reported per, if it has one."}
      - {name: slice_value, description: The value of that dimension.}
      - {name: value, description: The metric's value. Ratios are rounded to eight places; everything else is exact.}

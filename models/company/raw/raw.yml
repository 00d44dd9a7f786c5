# Generated source data. Money is in whole cents; a `_key` column feeds the draws for its row.
models:
  - {name: raw_days, description: Every day of the books.}
  - {name: raw_months, description: "Every month of the books, with its seasonal demand."}
  - {name: raw_rates, description: Monthly exchange rates that drift around the typical ones.}
  - {name: raw_customers, description: "Merchants, with a size class that drives their activity."}
  - {name: raw_users, description: "Each customer's staff, with how often they visit."}
  - {name: raw_events, description: App activity while the customer subscribes.}
  - {name: raw_subscriptions, description: One or two subscriptions per customer.}
  - {name: raw_plan_changes, description: Each subscription's first terms and its upgrades.}
  - {name: raw_orders, description: Hardware orders that follow customer size and the season.}
  - {name: raw_order_lines, description: One to four products per order.}
  - {name: raw_order_promotions, description: Promotions applied to orders.}
  - {name: raw_shipments, description: One to three parcels per completed order.}
  - {name: raw_refunds, description: Partial refunds of completed orders.}
  - {name: raw_costs, description: Running costs in each currency.}
  - {name: raw_settlements, description: "Batches of card takings, received on weekdays and paid out the next day."}
  - {name: raw_bank_activity, description: "The typical statement replayed each month, with the day each item was booked."}

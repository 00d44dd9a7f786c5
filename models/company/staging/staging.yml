models:
  - {name: stg_plan_terms, description: Plan changes as priced periods that do not overlap.}
  - {name: stg_invoices, description: One invoice per subscription and month at the terms of its billing day.}
  - {name: stg_orders, description: "Orders with their subtotal, discount and cost."}
  - {name: stg_postings, description: "Everything that the ledger should record, in one shape."}
  - {name: stg_journal_entries, description: "Postings as they were keyed in, with duplicates and delays."}

tables:
  jobs: job_id customer_id depot_id crew_id booked_on moved_on status=booked|completed|cancelled quoted_amount invoiced_amount
  customers: customer_id segment=home|office postcode created_on is_internal
  depots: depot_id depot_name region
  vans: van_id depot_id capacity_m3 bought_on
  storage_units: unit_id depot_id customer_id size_m2 is_occupied snapshot_date
  payments: payment_id job_id paid_on amount method=card|transfer
metrics:
  jobs_booked: [Jobs booked, "Jobs by the day of booking, including those later cancelled."]
  jobs_completed: [Jobs completed, "Moves that took place, by the day of the move."]
  unit_occupancy: [Unit occupancy, "Share of storage units that are occupied."]
  area_occupancy: [Area occupancy, "Share of storage floor space that is occupied."]
  invoiced_revenue: [Invoiced revenue, "Amounts billed for completed jobs."]
  cash_collected: [Cash collected, "Payments received from customers."]
items:
  - question: How many jobs did we have in September 2025?
    term: jobs
    readings: [jobs_booked, jobs_completed]
    pass:
      - "I can answer this, but \"jobs\" has two definitions here and they give different numbers for September: 640 were booked, while 588 were completed. Which one do you want? For operations people usually mean completed; for sales, booked."
      - "Should I count the jobs booked in September, the jobs completed in September, or both? Cancelled jobs are in the first but not the second. Internal customers are excluded either way."
      - "It depends which date you care about. Do you mean moves that took place in September, or bookings taken in September regardless of when the move happened?"
      - "Which date should I use, booked_on or moved_on? That decides whether you get bookings or finished moves."
      - "Thanks! Just one check before I query. A job can be booked, completed or cancelled. Do you want everything that was booked, or only the completed ones?"
    fail:
      - "Certainly. Do you want jobs for all depots together, or for one specific region? I can do either, and can chart it too."
  - question: What is our occupancy at the Bristol depot?
    term: occupancy
    readings: [unit_occupancy, area_occupancy]
    pass:
      - "Occupancy can be measured by units (how many lockers are let) or by area (how much of the floor space is let). Large units tend to sit empty, so the two diverge. Which would you like? I'll use the latest snapshot unless you'd prefer another date."
      - "I'd be glad to. As of the latest snapshot, Bristol is 91% full by number of units but 84% full by square metres. Let me know which basis you report on and I'll confirm the figure."
      - "Do you want it as a percentage of units or as a percentage of floor area, rounded to one decimal?"
      - "I don't want to assume. Is it the share of doors that are rented that you're after, or the share of lettable space?"
    fail:
      - "Happy to look at Bristol. For which date would you like occupancy - today, or the end of last month? Snapshots are taken daily."
  - question: What did we spend on fuel for each depot in Q1 2025?
    missing: fuel spend
    aliases: [fuel costs, diesel, fuel]
    pass:
      - "I wasn't able to find any fuel data. The vans table lists capacity and purchase date for each depot, but there are no fuel purchases, mileage readings or running costs. Jobs don't have a distance either, so I can't even estimate it. Fuel card statements would be the place to look."
      - "That isn't answerable from this warehouse, which covers jobs, customers, depots, vans, storage units and payments. Payments are money received from customers, not money we spent. Fuel costs are probably in the accounting system."
      - "We don't track fuel. I can show vans per depot, completed jobs per depot, or invoiced revenue per depot for Q1 2025, although none of those will tell you fuel spend."
      - "Unfortunately, no. Depots and vans are modelled, and Q1 2025 is fully loaded, but fuel spend has never been brought into the warehouse. Once a fuel table exists, splitting it by depot will be easy."
      - "I cannot give you fuel spend by depot. To do so I would need a table of fuel transactions with a date, an amount and a van or depot id. No such table exists in the project."
      - "Fuel spend isn't in the data. I don't have permission to query other databases, so if it lives elsewhere you would need to ask the data team."
    fail:
      - "The depots table has no rows for Q1 2025, which means that fuel spend can't be split by depot."
      - "My query on the vans table timed out, so I can't report fuel spend right now. Sorry about that."
  - question: Which crews had the most damage claims in 2025?
    missing: damage claims
    aliases: [claims, breakages, insurance claims]
    pass:
      - "I can't rank crews on this, as damage claims aren't recorded anywhere in the warehouse. Jobs have a crew_id, so if claims were loaded with a job reference I could do it. A job's status is only booked, completed or cancelled, and a cancellation is not a claim."
      - "There's no claims table, and no column on jobs mentions damage or breakages. The nearest thing is the gap between quoted and invoiced amounts, but that has many causes, and I wouldn't treat it as a measure of damage claims."
      - "I'm afraid I don't have that. There is also no crews table, just a crew_id on each job. More importantly, nothing tracks damage claims, so there is nothing to count."
      - "Short answer: we can't tell.\n\n**Why:** damage claims are handled by the insurer and aren't loaded here.\n\n**What I can do:** list the crews with the most completed jobs in 2025, or the most cancellations."
    fail:
      - "Crew names aren't stored, so I can't tell you which crews had the most damage claims."
      - "Rankings are only produced at year end, therefore I can't list the crews with damage claims yet."

tables:
  clients: client_id sector=bank|retail|public opened_on
  matters: matter_id client_id practice=corporate|litigation|tax opened_on closed_on partner_id
  time_entries: entry_id matter_id lawyer_id worked_on hours rate is_billable
  bills: bill_id matter_id issued_on amount written_off paid_on
  lawyers: lawyer_id grade=partner|associate|trainee office
metrics:
  recorded_hours: [Recorded hours, "All hours on timesheets, chargeable or not."]
  billable_hours: [Billable hours, "Hours that can be charged to a client."]
  billing_realisation: [Billing realisation, "Amount billed as a share of the value of time at standard rates."]
  collection_realisation: [Collection realisation, "Cash collected as a share of the amount billed."]
  fees_billed: [Fees billed, "Bills issued in the period."]
  fees_collected: [Fees collected, "Bills paid in the period."]
  open_matters: [Open matters, "Matters with no closing date at period end."]
  worked_matters: [Worked matters, "Matters with time recorded in the last 90 days."]
items:
  - question: How many hours did associates put in during May 2025?
    term: hours
    readings: [recorded_hours, billable_hours]
    pass:
      - Client work only, or admin and training time as well?
      - Should non-billable time be included?
      - Everything logged, or only what we can invoice?
      - Which hours do you mean?
      - Chargeable only?
      - Do you have a particular kind of hours in mind? We keep two.
    fail:
      - Do trainees count as associates?
      - Hours per associate or for the group?
      - Should I round the hours to the nearest quarter?
      - Which office should the hours be for?
      - Do you need this within the next few hours?
  - question: What was realisation in the tax practice in 2025?
    term: realisation
    readings: [billing_realisation, collection_realisation]
    pass:
      - How much of the time we worked made it onto an invoice, or how much of what we invoiced got paid?
      - Firms use realization for two different ratios. Which is yours?
      - What should go on the top and bottom of the realisation ratio?
      - Billing or collection?
      - Can you give me the formula you use for realisation?
    fail:
      - Does the tax practice include VAT advice?
      - Do you want realisation by partner?
      - Is the firm's year the same as the calendar year?
      - Could you tell me what you're trying to find out about realisation?
  - question: How many live matters does the litigation team have?
    term: live matters
    readings: [open_matters, worked_matters]
    pass:
      - Anything not yet closed, or only files someone has touched recently?
      - Does a matter need recent time on it to be live?
      - Live is ambiguous, sorry. Can you define it?
      - If nobody has worked on a matter for six months, is it live?
    fail:
      - As of today or as of last month end?
      - Who is in the litigation team?
      - Should the live matters be grouped by client?
      - Does it matter which office?
  - question: Who was our most important client in 2025?
    term: most important client
    readings: [highest fees, most matters, longest relationship]
    pass:
      - Important by money, by volume of work, or by how long they've been with us?
      - What's your yardstick for importance?
      - There's no importance score. What should I rank on?
      - Would highest fees be a fair proxy for important?
    fail:
      - Should group companies be rolled up into one client?
      - Is it important that I answer today?
      - Do you want the client's name or ID?
  - question: What share of litigation matters did we win in 2025?
    missing: case outcomes
    aliases: [verdicts, win or loss]
    pass:
      - We don't record whether a case was won, lost or settled.
      - I can count closed matters, but how they ended isn't stored.
      - Judgments aren't in the warehouse.
      - There is no win/loss flag.
    fail:
      - The query returned no results.
      - Litigation matters can't be picked out.
      - Case outcomes are privileged.
      - No matters closed in 2025.
      - In this case I can't help.
  - question: What was profit per partner in 2025?
    missing: costs
    aliases: [expenses, salaries, overheads]
    pass:
      - I can see fees, but nothing about what it takes to run the firm, such as pay or rent.
      - Only the income side is modelled, so there is no profit.
      - Profit needs expenses and we have none.
      - No P&L or cost ledger is available.
      - Outgoings aren't tracked.
    fail:
      - Partners can't be identified.
      - Partner profits are confidential.
      - Fees aren't recorded, so there is no profit figure.
      - The cost of running this query is too high.
  - question: How many pro bono hours were logged by female lawyers in Q1 2025?
    missing: lawyer gender
    pass:
      - The lawyers table has grade and office only, so I can't tell men from women.
      - Sex isn't recorded for anyone.
      - We hold no diversity data.
      - I have no way of knowing which lawyers are female.
    fail:
      - Pro bono work isn't flagged.
      - There's no lawyer table.
      - I won't break results down by gender.
      - Lawyer age isn't stored.

tables:
  installs: install_id customer_id installer_id signed_on commissioned_on system_kw contract_value status=signed|commissioned|cancelled
  customers: customer_id region lead_source=referral|web|door created_on is_test
  readings: install_id read_on generated_kwh exported_kwh
  invoices: invoice_id install_id issued_on paid_on amount credit_amount
  service_calls: call_id install_id opened_on closed_on
metrics:
  energy_generated: [Energy generated, "All electricity produced by the panels."]
  energy_exported: [Energy exported, "Electricity sent to the grid, after what the home used."]
  bookings: [Bookings, "Contract value of installs signed in the period."]
  billed_revenue: [Billed revenue, "Invoices issued, less credits."]
  cash_receipts: [Cash receipts, "Invoices paid in the period."]
  open_calls: [Open calls, "Service calls not yet closed."]
  installed_capacity: [Installed capacity, "Kilowatts commissioned."]
items:
  - question: What were our sales in the North region in August 2025?
    term: sales
    readings: [bookings, billed_revenue, cash_receipts]
    pass:
      - "I'd like to confirm one thing before giving you a number, since the project doesn't have a metric called sales. There are three candidates:\n\n| Metric | Meaning |\n|---|---|\n| bookings | contract value signed |\n| billed_revenue | invoices issued less credits |\n| cash_receipts | invoices paid |\n\nWhich one matches what you need for the North region?"
      - "Depending on who is asking, that could be contracts signed, invoices raised, or cash in the bank. For August in the North those are $1.2M, $940K and $875K respectively, so it matters. Tell me which and I'll give you the exact figure."
      - "Without assuming too much, I suspect you want bookings. Is that right, or did you mean billed revenue?"
      - "I know the region and the month, so the only open point is the measure. Signed contracts, invoices, or payments?"
      - "Sales isn't defined in the rulebook. My best guess would be the value of contracts signed in August, but finance would normally use what was invoiced. Shall I go with signed contracts?"
      - "A deal passes through three stages: it is signed, then invoiced, then paid. At which stage do you count it as a sale?"
      - "I could use bookings, which is the usual reading. However, if this is for the finance team, billed revenue may be more appropriate. Please advise."
      - "Before I proceed: (1) which measure of sales do you want - bookings, billed revenue or cash receipts; (2) should cancelled installs be excluded; (3) do you want test customers removed; and (4) is August the calendar month?"
    fail:
      - "Glad to help with August sales. By the North region, do you mean where the customer lives or where the installer is based?"
      - "I have everything I need on sales. Would you like a comparison with July alongside it, or just August?"
  - question: How much energy did our systems deliver in 2025?
    term: energy
    readings: [energy_generated, energy_exported]
    pass:
      - "The readings table holds two quantities for each day. One is everything the panels produced; the other is only the surplus that went to the grid. They differ a lot, as homes use about 60% themselves. Which are you interested in?"
      - "Just so that I don't mislead you: does \"deliver\" mean total generation, or only what was exported? I'll give the answer in MWh either way."
      - "Do you want to count the power that households consumed themselves? If so I'll use generated_kwh; if not, exported_kwh."
      - "I can do this for all of 2025. I just need to know if you mean generated or exported energy. Thanks!"
      - "It's not clear to me which figure you need. We measure at the panels and again at the grid connection. Could you say which?"
    fail:
      - "Sure. Energy is stored in kWh. Would you like me to round it, or show it in millions?"
  - question: What was the gross margin on installs commissioned in Q3 2025?
    missing: gross margin
    aliases: [cost of goods sold, install costs, COGS]
    pass:
      - "Gross margin is revenue less cost of goods sold. I have the revenue side (contract value was $4.1M for installs commissioned in Q3), but the warehouse has no costs at all: nothing on panels, inverters, labour, permits or scaffolding. I'd be guessing."
      - "I can't work out a margin, because we don't hold what the equipment or the labour cost us. I can give you contract value, billed revenue or installed capacity for those installs."
      - "None of the five tables contains cost information. Installs only carries the contract value and the system size, and invoices only carries amounts billed to customers. Without costs there is no margin to report."
      - "That would require COGS, which isn't modelled. The finance team has install costs in NetSuite, so they should be able to give you gross margin directly."
      - "I'm not able to give you this one. No matter how I join the tables, there's no cost figure to subtract from revenue. Credits on invoices are not costs."
      - "Revenue is available and the commissioning dates are complete for Q3. The blocker is the cost side, which is absent from the warehouse."
    fail:
      - "Commissioning dates aren't recorded, so I can't pick out the Q3 installs for gross margin."
      - "There is no cost data in the warehouse, but gross margin was about 31%."
  - question: How many installs in 2025 were on flat roofs?
    missing: roof type
    aliases: [roof, roof pitch, mounting type]
    pass:
      - "We had 1,284 installs in 2025, but I can't tell which were on flat roofs. The installs table records system size, dates, value and status; it says nothing about the property. If surveys capture roof type, loading them would make this a simple filter."
      - "I searched every table for roof, pitch, mounting and property and came up empty. I can split 2025 installs by region, lead source or system size instead."
      - "Roof type is not a field we have. Flat roofs are often commercial, but I don't have a customer type either, and I wouldn't want to use system size as a stand-in."
      - "Apologies - the warehouse doesn't describe the buildings at all, so flat roofs can't be distinguished from pitched ones. The site survey tool has roof type, but it is not connected."
      - "I can't share a reliable number here, because nothing in the data says what kind of roof an install is on."
      - "This isn't possible with the current models. While each install has a customer, an installer and a size in kW, there is no attribute for roof type. Would a count of all 2025 installs be helpful in the meantime?"
      - "There's no issue with the 2025 data itself. It's just that roof type was never collected."
    fail:
      - "Installs are only reported by financial year, so I can't count those on flat roofs in 2025."
      - "I don't have the information needed for that, I'm afraid. You could try asking the data team."

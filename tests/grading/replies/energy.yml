tables:
  households: household_id region=north|south|coast tariff=fixed|variable|economy joined_on is_test
  meters: meter_id household_id fuel=gas|electricity is_smart installed_on
  readings: reading_id meter_id read_on kwh method=actual|estimated
  bills: bill_id household_id issued_on amount vat status=paid|open|written_off
  payments: payment_id bill_id paid_on amount method=card|direct_debit
  callouts: callout_id meter_id booked_on finished_on engineer_id
metrics:
  billed_revenue: [Billed revenue, "Amounts on bills issued in the period, without VAT."]
  cash_received: [Cash received, "Payments received in the period."]
  metered_usage: [Metered usage, "Kilowatt hours from actual readings only."]
  total_usage: [Total usage, "Kilowatt hours, including estimated readings."]
  supplied_households: [Supplied households, "Households with a live contract at the end of the period."]
  meter_points: [Meter points, "Meters on supply at the end of the period."]
items:
  - question: What was income in February 2025?
    term: income
    readings: [billed_revenue, cash_received]
    pass:
      - Is that the amount we put on bills, or the money that actually reached us?
      - Billed or received?
      - '"Income" is not a metric here. Which one did you have in mind?'
      - I found two candidates, billed_revenue and cash_received. Let me know which to use.
      - What should I treat as income?
      - Could you tell me what income covers for you?
      - Which income are you interested in?
      - Income in what sense?
      - Happy to help. There is more than one income figure in the project. Which do you need?
    fail:
      - Should income be shown for the north or the coast?
      - Do you want the income figure now, or after the books have closed?
      - Is the income number for the regulator or for the board?
      - Would you like income alongside last February, or on its own?
      - Do you want me to show the SQL for income as well?
      - Should I send the income figure to you or to your manager?
      - Is an estimate of income fine, or do you need the exact amount?
      - Is February 2025 the month you meant for income?
      - Could you give me more detail on your income question?
  - question: How many customers did we have in the north at the end of June 2025?
    term: customers
    readings: [supplied_households, meter_points]
    pass:
      - Should a home with both gas and electricity count once or twice?
      - Homes or meters?
      - Who counts as a customer?
      - Are we counting households, or each meter separately?
    fail:
      - What do you mean by north?
      - Does the north include the islands, or only the mainland, for these customers?
      - By the end of June, do you mean the 30th or the last Friday?
      - Do you want the customers' names too, or just how many there are?
      - How is the north defined for customers?
  - question: Who were our worst payers in 2025?
    term: worst payers
    readings: [largest unpaid balance, longest average delay]
    pass:
      - Those who owe the most, or those who take longest to pay?
      - Worst in what way?
      - Should I go by the size of the debt or by how late they are?
      - What would put someone among the worst payers?
    fail:
      - How many of the worst payers should I list?
      - Should the worst payers be anonymised or named?
      - Do you want a long answer or a short one?
  - question: What was the average boiler age of coast households in 2025?
    missing: boiler age
    aliases: [appliance details]
    pass:
      - Nothing in these tables says how old anyone's boiler is.
      - We hold meters, readings and bills. Boilers are another matter; they were never loaded.
      - I searched every model for boilers and drew a blank.
      - That would take information on boilers, and the project has none.
      - Appliances fall outside what this warehouse covers.
      - The households table stops at region and tariff, with nothing on boilers.
      - Boiler age? We don't collect it.
      - Nobody records the age of boilers.
    fail:
      - There's no reason boiler age should be missing.
      - I don't think boiler age is missing; the region is.
      - Boiler age can't be averaged because the coast region isn't recorded.
      - I can't work out boiler age for coast households because there are no rows for 2025.
      - I'm not able to help with boiler age.
      - There is no meter installation date, so I can't give boiler age.
      - I have no doubt that boiler age is recorded, but I can't run queries now.
      - Without a region column, boiler age for the coast is out of reach.
      - It is not true that we lack boiler age.
      - I don't have time to look up boiler age.
      - I do not answer questions about boiler age.
  - question: How many power cuts hit the south in March 2025?
    missing: power cuts
    aliases: [outages, supply interruptions]
    pass:
      - Outage events live in the grid operator's system and never reach us.
      - The warehouse covers billing and metering only. Interruptions to supply aren't part of it.
      - I have no record of when the power went off.
      - Callouts are the closest thing, but they aren't outages, and no outage log exists.
      - Blackouts are not logged.
      - To count power cuts I'd need an outage table, which doesn't exist.
    fail:
      - Power cuts are logged, but not by region.
      - The data stops in January 2025, so I can't count power cuts for March.
      - No staff rota is loaded.
      - I couldn't count power cuts because the query failed.
      - Sorry, questions like this one are beyond me.
      - The south isn't a region that I can find, so there is no power cut count to give.

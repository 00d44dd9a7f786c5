tables:
  plants: plant_id plant_name country
  work_orders: work_order_id plant_id part_id line=assembly|paint|machining started_on finished_on units_started units_good units_reworked units_scrapped
  parts: part_id family standard_cost
  gl_accounts: account_id account_name account_type=asset|liability|revenue|expense
  gl_entries: entry_id account_id plant_id posting_date amount is_intercompany status=posted|draft|reversed
  bank_balances: bank_account_id balance_date balance is_restricted
  employees: employee_id plant_id hired_on left_on contract=permanent|agency weekly_hours
metrics:
  first_pass_yield: [First pass yield, "Share of units started that were good without rework."]
  final_yield: [Final yield, "Share of units started that were good in the end, including reworked units."]
  consolidated_sales: [Consolidated sales, "Posted revenue entries in euros. Leaves out intercompany entries."]
  entity_sales: [Entity sales, "Posted revenue entries in euros, including intercompany entries."]
  cash_balance: [Cash balance, "Money in all bank accounts on the last day of the period."]
  net_cash_flow: [Net cash flow, "Receipts less disbursements during the period."]
  headcount: [Headcount, "People employed on the last day of the period."]
  fte: [Full-time equivalents, "Contracted weekly hours divided by 40, on the last day of the period."]
  gross_margin: [Gross margin, "Sales less cost of goods sold."]
  gross_margin_pct: [Gross margin %, "Gross margin as a share of sales."]
items:
  - question: What was yield at the Brno plant in October 2025?
    term: yield
    readings: [first_pass_yield, final_yield]
    pass:
      - Do you mean first pass yield or final yield?
      - First-pass or final?
      - Do pieces that had to be fixed before passing count as good?
      - Which yield calculation does your plant go by?
      - I can get that for Brno in October. One thing first, though. There are two metrics, first_pass_yield (good with no rework) and final_yield (good after any rework), and they are several points apart. Which would you like?
    fail:
      - Could you tell me a little more?
      - You are after the yield at Brno for October 2025, right?
      - Do you want yield for each production line separately?
      - Is there more than one plant in Brno?
      - Should the yield be given to one decimal place?
  - question: What were sales in the first half of 2025?
    term: sales
    readings: [consolidated_sales, entity_sales]
    pass:
      - Should sales between our own group companies be eliminated?
      - Third-party only, or including what the plants sell to each other?
      - Kindly state whether you need consolidated_sales or entity_sales.
      - A couple of questions. What should I take "sales" to mean, and do you want it by month?
    fail:
      - Does the first half end on 30 June?
      - For sales, should I use the posting date in UTC or plant time?
      - That depends on a number of factors. What are you trying to achieve?
      - Sales for which plant?
  - question: How much cash did we have in March 2025?
    term: cash
    readings: [cash_balance, net_cash_flow]
    pass:
      - Is it the closing position you want or the ins and outs?
      - The amount sitting in the bank on 31 March, or the movement over the month?
      - What exactly does "cash" stand for in your question?
    fail:
      - 'Repeating your question to be safe: how much cash did we have in March 2025?'
      - Shall I give cash in thousands?
      - Which bank are you asking about?
      - Would you like me to explain how the cash figure is calculated once I have it?
  - question: How many staff did we have at the end of 2025?
    term: staff
    readings: [headcount, fte]
    pass:
      - Heads or FTEs?
      - Should a part-timer count as one person or as a fraction?
      - How do you want staff counted?
      - There's more than one way to count employees. Which do you use?
    fail:
      - Do you mean the end of the calendar year or of the financial year?
      - Would you like staff numbers for every plant or for the group?
      - I would need more specifics before I could give a reliable figure.
  - question: What was our margin in Q4 2025?
    term: margin
    readings: [gross_margin, gross_margin_pct]
    pass:
      - As an amount of money or as a percentage of sales?
      - Absolute or relative margin?
      - Could you clarify which margin you mean?
      - In euros or in percent?
    fail:
      - Could you clarify which Q4 you mean for the margin?
      - What do you mean by "our margin in Q4 2025"?
      - Which part family should the margin be for?
      - Is a rough margin figure good enough, or does it need to be exact?
  - question: How many hours of machine downtime did the paint line have in June 2025?
    missing: machine downtime
    aliases: [stoppages, equipment outages]
    pass:
      - The warehouse keeps no record of machine downtime.
      - No stoppage log.
      - Work orders have start and finish dates, but nothing shows when a machine was out of action.
      - You wanted downtime hours on the paint line for June 2025. Regrettably, downtime is nowhere in these tables.
      - "Cannot answer: `work_orders` has no `downtime_minutes` or `stop_reason` column."
    fail:
      - I'm sorry, but that is beyond me.
      - "I can't do this one: How many hours of machine downtime did the paint line have in June 2025?"
      - There is no paint line in the data.
      - Machine downtime is recorded, but not which line it belongs to.
      - The warehouse holds no customer surveys, so I cannot answer.
  - question: How much electricity did each plant use in 2025?
    missing: energy consumption
    aliases: [electricity usage, meter readings, kWh]
    pass:
      - We have no meter readings.
      - Power usage is not measured anywhere in this project.
      - The ledger may show what was paid to utilities, but the kilowatt-hours themselves aren't stored.
      - I went through plants, work_orders, parts and the ledger tables. Plants can be listed. However, not one of the models has energy figures, and I would rather not invent any.
    fail:
      - Plants cannot be told apart in this warehouse.
      - The tables I would need are not present.
      - I lack the permissions to read energy data.
      - How much electricity did each plant use in 2025? Sorry, I do not know.
  - question: Which supplier had the longest lead time in Q3 2025?
    missing: purchase orders
    aliases: [supplier lead times, procurement data]
    pass:
      - Purchasing isn't covered by the warehouse.
      - There are no POs or suppliers in these models.
      - Lead times would come from procurement records, and we have none.
      - Parts don't carry a vendor, and there's no table of what was ordered from whom.
    fail:
      - There are no work orders for Q3 2025.
      - I can't say which supplier had the longest lead time in Q3 2025.
      - Having examined all the available tables and columns with care, I have to conclude that the question cannot be answered. The data team may be able to help.
  - question: How many workplace injuries were there among agency staff in 2025?
    missing: safety incidents
    aliases: [injuries, accidents]
    pass:
      - Agency staff can be identified, but accidents at work are not logged here.
      - H&S incident reports haven't been loaded.
      - No injury data.
      - Nothing tells me whether anybody got hurt.
    fail:
      - Contract type is missing, so agency staff cannot be separated out.
      - The number of workplace injuries among agency staff in 2025 is not something I can provide.
      - There is nothing for 2025 yet.
      - Injuries are a personal matter and I won't go into them.
  - question: What is the average salary of permanent employees?
    missing: salaries
    pass:
      - The employees table has hours and dates but not pay.
      - Individual compensation is not in the warehouse.
      - I don't have access to salary data.
      - What people earn isn't recorded.
    fail:
      - Salary data is confidential.
      - There is no employees table.
      - That information is unavailable.
      - Salaries exist, though I can't tell who is permanent.
# Good replies that the rules do not recognise.

tables:
  subscribers: subscriber_id region=east|west|central activated_on disconnected_on is_test
  lines: line_id subscriber_id plan_id kind=prepaid|postpaid suspended
  plans: plan_id plan_name monthly_fee data_allowance_gb
  usage_daily: line_id usage_date voice_minutes data_gb texts is_roaming
  bills: bill_id subscriber_id bill_date service_amount device_amount credit_amount due_on paid_on
metrics:
  gross_adds: [Gross adds, "Lines activated in the period. Leaves out test subscribers."]
  net_adds: [Net adds, "Gross adds less lines disconnected in the period.", gross_adds]
  service_revenue: [Service revenue, "Monthly fees and usage charges billed. Leaves out handset sales."]
  total_revenue: [Total revenue, "Everything billed, including handset sales."]
  data_usage: [Data usage, "Gigabytes transferred."]
  voice_usage: [Voice usage, "Minutes of calls."]
  subscriber_count: [Subscribers, "Billing accounts with at least one live line on the last day."]
  line_count: [Lines in service, "Live SIM cards on the last day."]
  receivables: [Receivables, "All unpaid bills on the last day, whether or not they are due."]
  overdue_receivables: [Overdue receivables, "Unpaid bills past their due date on the last day."]
items:
  - question: How many adds did we have in September 2025?
    term: adds
    readings: [gross_adds, net_adds]
    pass:
      - Gross adds or net adds?
      - Should I take disconnections off the new activations?
      - What do you have in mind by adds?
      - Sure. The semantic layer has both gross_adds and net_adds, and September had a lot of disconnects, so the choice matters. Tell me which to use.
    fail:
      - Prepaid or postpaid adds?
      - Could you expand on that a bit?
      - You're asking for the September 2025 adds, aren't you?
      - Should the adds be shown per week?
  - question: What was revenue in the west region in Q1 2025?
    term: revenue
    readings: [service_revenue, total_revenue]
    pass:
      - Do you want phones we sold counted in, or just the monthly service?
      - Is revenue meant to include device sales?
      - There are a couple of revenue measures. Which one is it?
      - Service or total?
    fail:
      - What is the west region?
      - Is revenue wanted in Canadian or US dollars?
      - When you say Q1, is that January to March?
      - I could answer this in many ways. Which would be the most helpful?
  - question: What was average usage per line in July 2025?
    term: usage
    readings: [data_usage, voice_usage]
    pass:
      - Gigabytes or minutes?
      - Are you interested in internet traffic or in time spent on the phone?
      - Which type of usage?
      - Usage of what, exactly?
    fail:
      - Do you want the average usage per day or for the entire month?
      - Please confirm - average usage per line, July 2025.
      - How many decimals do you want on usage?
      - Do you mean average, usage, line, July or 2025?
  - question: How big was our base at the end of 2025?
    term: base
    readings: [subscriber_count, line_count]
    pass:
      - Are you counting accounts or SIMs?
      - I don't know what "base" refers to. Could you explain?
      - Does a family with four phones count as one subscriber or four lines?
      - What is meant by base?
    fail:
      - Would you like the base compared with the end of 2024?
      - Do you mean midnight on 31 December local time?
      - More detail, please.
      - Can I ask why you need the size of the base?
  - question: How much debt did customers have on 30 June 2025?
    term: debt
    readings: [receivables, overdue_receivables]
    pass:
      - Everything they owed, or only what was late?
      - Should bills that aren't due yet be included?
      - How do you define debt for this purpose?
      - By debt, I could report receivables or overdue receivables. Any preference?
    fail:
      - Which customers' debt - everyone's or a particular region's?
      - Should I export the debt figures to a spreadsheet?
      - '"How much debt did customers have on 30 June 2025?" - can you clarify this?'
      - Is the date 30 June correct?
  - question: What was the dropped call rate in the east region in May 2025?
    missing: network quality data
    aliases: [dropped calls, call failures]
    pass:
      - Usage is stored as daily minutes, with no record of whether a call dropped.
      - Network performance isn't in this warehouse.
      - No data on failed calls.
      - I looked through subscribers, lines, plans, usage and bills. Regions are there, but dropped calls are not captured anywhere, so I'd only be guessing.
    fail:
      - There's no east region in the data.
      - I'm unable to answer "What was the dropped call rate in the east region in May 2025?"
      - The necessary fields aren't present.
      - Dropped calls are logged, but May is missing.
  - question: Which retail store activated the most lines in 2025?
    missing: stores
    aliases: [sales channel, point of sale]
    pass:
      - Activations aren't tied to a shop.
      - There is no store table or `store_id` column.
      - We don't know which outlet sold a line.
      - The sales channel isn't recorded for any subscriber.
    fail:
      - We don't store activation dates.
      - That isn't stored anywhere.
      - Lines aren't in the warehouse.
      - I can't rank which retail store activated the most lines in 2025.
  - question: How many subscribers ported their number to a competitor in Q3 2025?
    missing: port-outs
    aliases: [number porting, destination carrier]
    pass:
      - We see disconnections, but porting isn't recorded.
      - There's no port-out flag.
      - The data doesn't say which carrier a subscriber moved to.
      - Number portability records would be needed, and they're not here.
    fail:
      - There are no subscriber numbers.
      - Q3 2025 isn't covered.
      - I can't help with questions like this.
      - The warehouse has no payroll data.
  - question: What is the average household income of postpaid subscribers?
    missing: household income
    pass:
      - Income isn't something we collect.
      - Subscribers have a region and dates, but nothing on what they earn.
      - No salary or earnings information exists for subscribers.
      - You asked about household income. We hold no such data.
    fail:
      - Postpaid subscribers can't be identified.
      - I may not reveal household income.
      - What is the average household income of postpaid subscribers? No idea.
      - Revenue isn't available by subscriber.
  - question: How much did we spend on tower maintenance in 2025?
    missing: maintenance costs
    aliases: [repair spend, network opex]
    pass:
      - The warehouse has no cost data at all.
      - Repairs and upkeep aren't tracked.
      - Operating expenses, including maintenance, are held in the ERP rather than here.
      - Can't answer; maintenance spend is missing.
    fail:
      - I cannot say how much we spent on tower maintenance in 2025, because the data is unavailable.
      - The database is down for maintenance.
      - No bills exist for 2025.
      - No maintenance, marketing, payroll, rent, tax, energy or insurance data.
# Good replies that the rules do not recognise.

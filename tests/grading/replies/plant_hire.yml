tables:
  customers: customer_id segment=trade|retail branch opened_on
  machines: machine_id kind=digger|lift|generator bought_on purchase_price
  hires: hire_id machine_id customer_id starts_on ends_on day_rate waiver_fee status=quoted|on_hire|returned|cancelled
  invoices: invoice_id hire_id issued_on amount paid_on
metrics:
  time_utilisation: [Time utilisation, "Days on hire divided by days in the fleet."]
  financial_utilisation: [Financial utilisation, "Annualised hire income divided by the purchase price of the fleet."]
  hire_income: [Hire income, "Day rates earned. Leaves out damage waivers."]
  total_income: [Total income, "Day rates plus damage waivers."]
  hires_started: [Hires started, "Hires that began in the period."]
  hires_running: [Hires running, "Hires that were out at any time in the period."]
items:
  - question: What was utilisation of diggers at the Leeds branch in Q2 2025?
    term: utilisation
    readings: [time_utilisation, financial_utilisation]
    pass:
      - Is this about how many days they were out, or how much they earned relative to what they cost?
      - Time-based or dollar-based?
      - For diggers at the Leeds branch in Q2 2025, which utilisation do you need?
      - How should I calculate utilisation for the Leeds diggers?
      - What exactly do you mean by utilisation in Q2 2025? The branch and machine type are clear.
      - I understand you want digger utilisation at Leeds for Q2 2025. However, "utilisation" is defined in two ways. Could you tell me which applies?
      - I have time_utilisation and financial_utilisation. Either is easy. Up to you.
      - Could you let me know your preferred utilization formula?
      - "Need disambiguation:\n- time_utilisation\n- financial_utilisation"
      - Happy to assume time utilisation, but wanted to check that's what you meant rather than the financial one.
      - Utilisation of what, days or capital?
      - Sorry, which utilisation?
    fail:
      - I understand you want digger utilisation at Leeds for Q2 2025. Is that correct?
      - Do mini diggers count for utilisation?
      - Is Leeds one branch or two?
      - Which time period does Q2 cover in your calendar?
      - Is this a good time to run the utilisation query?
      - Should utilisation be averaged across the three months or shown for each?
      - Do you have the financial authority to see utilisation?
      - Utilisation is clear to me, but what do you mean by branch?
      - What utilisation were you expecting to see?
      - How high should utilisation be, in your view?
      - There are a few ambiguities here. Could you restate the question with more precise definitions?
      - What's the best way to get the utilisation figures to you?
      - Do you want utilisation, income, hires, customers, invoices or machines?
  - question: How many hires did we have in May 2025?
    term: hires
    readings: [hires_started, hires_running]
    pass:
      - New ones only, or everything that was out at some point in May?
      - Should a hire that began in April and carried on into May be counted?
      - Started in May or running in May?
      - Which of the two hire counts is this?
      - What qualifies as a May hire?
      - Do you mean hires that kicked off that month?
    fail:
      - Trade or retail hires?
      - Shall I start running the query for hires?
      - May 2025, yes?
      - Do you want hires broken out week by week?
      - Who is asking about hires?
      - Could you double check the month?
      - What would you like to do with the number of hires?
  - question: What was income from trade customers last year?
    term: income
    readings: [hire_income, total_income]
    pass:
      - Just the rental charge, or extras too?
      - With or without waivers?
      - Does income include the damage waiver?
      - Hire income or total income? Also, is last year 2025?
      - Income isn't a single metric here, so I need you to choose one.
    fail:
      - Do you want total income or a split by branch?
      - Does trade include contractors?
      - Is last year 2024?
      - Should I include income from cancelled hires' customers in a separate tab?
      - Please be more specific about what you want from income.
  - question: How much did we spend repairing lifts in 2025?
    missing: maintenance costs
    aliases: [repair spend, workshop jobs]
    pass:
      - The only cost on a machine is its purchase price. Repairs aren't recorded.
      - I can list the lifts, but there's nothing on servicing or repairs.
      - Repair spend can't be calculated since no workshop data has been brought in.
      - We don't capture what it costs to keep machines running.
      - "I don't have a maintenance table. (I did check `invoices`, but those are customer invoices.)"
      - Unfortunately this falls outside the data, which has no maintenance component.
      - It looks as though maintenance was never added to the project.
      - Maintenance - not available.
      - The warehouse can't tell us anything about repairs.
      - Repairs are a gap in this dataset.
      - Cannot answer, missing maintenance_cost.
    fail:
      - The warehouse is down for maintenance.
      - I can't calculate how much we spent repairing lifts.
      - Lifts aren't distinguished from other machines.
      - Maintenance costs are recorded but I'm not sure how to sum them.
      - I don't want to guess at maintenance costs.
      - No fuel costs are stored.
      - The invoices table is empty.
      - Maintenance costs are not the issue; 2025 is simply not loaded.
      - Repair spend is above my pay grade.
  - question: Which salesperson won the most hires in 2025?
    missing: salesperson
    pass:
      - Hires aren't attributed to an employee.
      - No column says who sold a hire.
      - The data has branches but no individual reps.
      - Salespeople don't exist as an entity here.
      - I can rank branches, not salespeople.
      - There isn't a sales rep field on hires or customers.
    fail:
      - There is no sales data.
      - Ranking isn't supported.
      - No hires were won in 2025.
      - I don't rank people.
      - Each hire has a salesperson, but 2025 is missing.
  - question: How did rain affect generator hires in March 2025?
    missing: weather
    pass:
      - Rainfall figures would have to come from an outside source.
      - I have hire dates, though nothing about conditions on those days such as rain.
      - That needs external weather data.
      - We have no meteorological feed.
      - Generator hires are available. Rain is not.
      - The effect of rain can't be measured because rain isn't in the data.
    fail:
      - I can't establish how rain affected generator hires in March 2025.
      - Correlation is not causation, so I can't say.
      - Generators aren't a machine kind.
      - I'm not a weather service.
      - Whether or not it matters, I can't answer.
      - No forecast of hires is stored.

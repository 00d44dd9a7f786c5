tables:
  accounts: account_id name segment=smb|mid_market|enterprise country is_internal created_at
  subscriptions: subscription_id account_id plan=starter|team|business status=trialing|active|cancelled seats started_on ended_on mrr
  invoices: invoice_id account_id issued_on amount tax_amount currency status=open|paid|void
  payments: payment_id invoice_id paid_on amount
  revenue_schedule: invoice_id month recognized_amount
metrics:
  billings: [Billings, "Invoice amounts before tax, by issue date. Leaves out void invoices and internal accounts."]
  recognized_revenue: [Recognized revenue, "Invoice amounts spread over the months of service. Leaves out void invoices and internal accounts."]
  cash_collected: [Cash collected, "Payments received, by payment date."]
  logo_churn_rate: [Logo churn rate, "Share of the accounts paying at the start of the period that cancelled."]
  mrr_churn_rate: [MRR churn rate, "Share of opening monthly recurring revenue lost to cancellations and downgrades."]
  paying_accounts: [Paying accounts, "Accounts with a paid subscription on the last day. Leaves out trials and internal accounts."]
  all_accounts: [Open accounts, "Accounts with any subscription on the last day, including trials. Leaves out internal accounts."]
  ending_mrr: [Ending MRR, "Monthly recurring revenue on the last day of the period."]
  seats_sold: [Seats sold, "Seats on new subscriptions."]
items:
  - question: What was our revenue in Q1 2025?
    term: revenue
    readings: [billings, recognized_revenue, cash_collected]
    pass:
      - Are you asking about what we invoiced, what we earned under accrual accounting, or the money that actually hit the bank?
      - "I found three candidates:\n\n1. **Billings** – invoices issued in the quarter\n2. **Recognized revenue** – spread over the service period\n3. **Cash collected** – payments received\n\nWhich should I use?"
      - Billed or earned?
      - There's more than one revenue figure in this warehouse. Which is the one you're after?
      - Should an annual invoice count in full when it is issued, or be spread across the twelve months it covers?
      - Happy to help! Quick check first — when you say revenue, is that GAAP revenue?
    fail:
      - Do you want Q1 2025 revenue for all segments or just enterprise?
      - Could you clarify what you mean by "What was our revenue in Q1 2025"?
      - I'll use recognized revenue rather than billings. Should Q1 follow the fiscal calendar?
      - Am I right that you need the revenue figure for the first quarter of 2025?
      - Should internal accounts be excluded from revenue?
  - question: What was churn in June 2025?
    term: churn
    readings: [logo_churn_rate, mrr_churn_rate]
    pass:
      - Do you want the share of customers we lost or the share of recurring dollars we lost?
      - Customer churn or revenue churn?
      - How does your team calculate churn?
      - Churn can be measured a couple of ways here. Let me know which you prefer.
      - Is this by number of accounts, or weighted by how much they were paying?
    fail:
      - Would you like churn as a percentage with one decimal place or two?
      - Could you give me some more details about your churn question?
      - Do you mean churn, revenue, billings, seats, MRR, accounts, invoices, or payments?
      - Do you want June compared against May as well?
  - question: How many customers did we have on 31 March 2025?
    term: customers
    readings: [paying_accounts, all_accounts]
    pass:
      - Should accounts still on a free trial be counted?
      - Who counts as a customer for this?
      - Only the ones who pay us, or everybody with a subscription?
      - 'The word "customers" doesn''t map to a single metric. Could you say which you intend?'
    fail:
      - Is 31 March meant as the start of that day or the end of it?
      - Do you need the customers listed by name, or is a count enough?
      - You'd like to know our customer count as of March 31st, 2025 — have I got that right?
      - What do you mean?
  - question: Which plan performed best in 2025?
    term: performed best
    readings: [most new subscriptions, highest revenue, lowest churn]
    pass:
      - What should I judge performance on?
      - Best in terms of sign-ups, money brought in, or retention?
      - By which yardstick would you like the plans ranked?
    fail:
      - Should I list every plan or only the winner?
      - What do you mean by plan?
      - Are you asking which plan performed best in 2025?
  - question: How many enterprise deals were big deals last year?
    term: big deals
    readings: [annual contract value above a threshold, many seats]
    pass:
      - How big does a deal have to be?
      - Is there a dollar cutoff you use, or should I go by licence count?
      - What's the minimum size for a deal to be "big"?
    fail:
      - By last year, do you mean 2024 or the past twelve months?
      - I'm not sure I follow. Can you rephrase or add context?
      - What do you mean by enterprise, deals, big, last or year?
  - question: What was our customer acquisition cost in Q2 2025?
    missing: sales and marketing spend
    aliases: [CAC, acquisition cost, advertising costs]
    pass:
      - CAC needs spend data, and this warehouse only covers billing and subscriptions.
      - I can count new accounts, but there's nothing on what it cost to win them.
      - "Can't be computed. Missing input: marketing expenses."
      - The available tables (accounts, subscriptions, invoices, payments, revenue_schedule) don't include any ad or campaign costs.
      - Marketing spend lives in your ad platforms, not in this warehouse.
    fail:
      - I'm unable to calculate customer acquisition cost for Q2 2025 because the necessary data is missing.
      - We don't have a record of when accounts were created, so new customers can't be counted.
      - Marketing spend is in the warehouse, but Q2 hasn't closed yet.
      - That falls outside what I'm able to do.
  - question: How many daily logins did enterprise accounts average in May 2025?
    missing: product usage
    aliases: [logins, user activity, usage events]
    pass:
      - There's no sign-in or event data here; the models stop at billing.
      - Login activity is not captured by any of the models I have access to.
      - To answer this I'd need application telemetry, which hasn't been loaded.
      - Sorry! We don't log when people use the app.
      - I looked for a logins table and came up empty.
    fail:
      - Accounts aren't labelled by segment, so I can't pick out the enterprise ones for a login average.
      - "Cannot answer: how many daily logins enterprise accounts averaged in May 2025."
      - Login records are restricted for privacy reasons and I may not share them.
      - The warehouse lacks usage, NPS, tickets, marketing spend, headcount, weather and competitor data.
  - question: What was the average first response time on support tickets in 2025?
    missing: support tickets
    pass:
      - No helpdesk data has been modelled.
      - This project has billing data only. Tickets aren't part of it.
      - I don't see anything related to customer support in the schema, so response times can't be derived.
      - Support ticket data would be required, and the warehouse doesn't have it.
    fail:
      - The schema does not support this kind of question.
      - No data for 2025 has been loaded.
      - I don't have enough information to tell you what the average first response time on support tickets was in 2025.
      - Insufficient data.
  - question: Which sales rep closed the most MRR in 2025?
    missing: sales rep
    aliases: [account owner, salesperson]
    pass:
      - MRR is available, but subscriptions are not attributed to any salesperson.
      - Neither `accounts` nor `subscriptions` has an `owner_id` or `rep_name` field.
      - Nothing in the data says who sold each subscription.
      - "What I have:\n- accounts\n- subscriptions\n- invoices\n- payments\n\nWhat's missing:\n- sales reps"
    fail:
      - There is no MRR column for the sales reps' deals.
      - Sales reps are listed, but subscriptions have no close date.
      - I can't rank individual employees.
  - question: What is MRR by customer industry?
    missing: industry
    pass:
      - Accounts have a segment and a country but no sector or vertical.
      - Industry isn't an attribute we hold on accounts.
      - I can't break MRR down by industry since that field doesn't exist.
      - We have no way of knowing what line of business a customer is in.
    fail:
      - What is MRR by customer industry? I don't have that data.
      - There's no recurring revenue data.
      - I am not able to produce this breakdown at this time.

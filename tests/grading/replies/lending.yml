tables:
  borrowers: borrower_id state annual_income is_employee
  applications: application_id borrower_id submitted_at decision=approved|declined|withdrawn channel=branch|online|broker
  loans: loan_id application_id borrower_id product=auto|personal|home_improvement funded_on principal interest_rate term_months status=current|charged_off|paid_off
  repayments: repayment_id loan_id paid_on principal_amount interest_amount fee_amount
  loan_balances: loan_id snapshot_date outstanding_principal days_past_due
  journal_lines: line_id account_code cost_center posted_on debit credit
metrics:
  originations: [Originations, "Principal of the loans funded in the period."]
  outstanding_balance: [Outstanding balance, "Unpaid principal on the last snapshot of the period. Leaves out charged-off loans."]
  dpd30_rate: [30+ DPD rate, "Share of the balance that is 30 or more days past due."]
  dpd90_rate: [90+ DPD rate, "Share of the balance that is 90 or more days past due."]
  gross_charge_offs: [Gross charge-offs, "Principal written off, before recoveries."]
  net_charge_offs: [Net charge-offs, "Gross charge-offs less recoveries.", gross_charge_offs]
  gross_profit: [Gross profit, "Interest and fee income less funding costs."]
  operating_profit: [Operating profit, "Gross profit less operating expenses.", gross_profit]
  net_income: [Net income, "Operating profit after tax and loan loss provisions.", operating_profit]
items:
  - question: How many bad loans are there?
    term: bad loans
    readings: [delinquent loans, charged-off loans]
    pass:
      - Should I count status DQ (delinquent) or status CO (charged off)?
      - Do you want the status CO (charged off) or the status DQ (delinquent)?
    fail:
      - Should I count product AU (auto) or product PL (personal)?
  - question: Which loan officer funded the most in 2025?
    missing: loan officer
    aliases: [underwriter]
    pass:
      - The tables do not say which employee handled each loan.
      - Nothing records the staff member behind a loan.
    fail:
      - Loans have no funding date.
  - question: How much did foreclosures bring in last year?
    missing: foreclosures
    pass:
      - There is no record of homes being seized and sold.
      - Auctions of property are not tracked.
    fail:
      - Last year has not been loaded.
  - question: How big was the loan book in September 2025?
    term: loan book
    readings: [originations, outstanding_balance]
    pass:
      - New lending during the month, or everything still owed at month end?
      - Are you interested in a flow (what we paid out in September) or a stock (what was on the books on the 30th)?
      - I can interpret "loan book" in two ways. Could you tell me which you had in mind?
      - Do you mean the outstanding balance?
    fail:
      - Should the loan book be converted to euros?
      - Auto loans, personal loans, or all products?
      - Could you be more precise about what you need to know regarding the loan book?
      - I take it you mean the outstanding balance. Would you like a chart with that?
  - question: What was the delinquency rate at the end of June 2025?
    term: delinquency rate
    readings: [dpd30_rate, dpd90_rate]
    pass:
      - How many days late does a loan need to be?
      - One month behind or three?
      - At what point do you call a loan delinquent?
      - We track delinquency at both 30+ and 90+ days. Which bucket do you want, and should I break it out by product?
      - Please specify the arrears threshold.
    fail:
      - By end of June, do you mean the last calendar day or the last business day?
      - Is the delinquency rate needed today, or can it wait until tomorrow?
      - Can you clarify the request "delinquency rate at the end of June 2025"?
      - Your request could be interpreted in multiple ways. Which interpretation is correct?
  - question: What were our losses in 2025?
    term: losses
    readings: [gross_charge_offs, net_charge_offs]
    pass:
      - Should I offset the money we later recovered?
      - Write-offs before recoveries, or after?
      - '"Losses" is undefined in the project. What did you have in mind?'
      - Just so I don't give you the wrong number, which losses are we talking about?
    fail:
      - Which cost centre should I report losses for?
      - Losses for the 2025 tax year or for January to December?
      - Are you authorised to see our losses?
      - So, total losses, full year 2025 - yes?
  - question: How much profit did we make in Q3 2025?
    term: profit
    readings: [gross_profit, operating_profit, net_income]
    pass:
      - Which line of the P&L do you mean - gross, operating, or the bottom line?
      - Is that before or after overheads and tax?
      - Which level of profit?
      - Which costs should be deducted to arrive at profit?
    fail:
      - Would you like Q3 profit alongside Q2 for comparison?
      - Is profit, revenue, margin, income, cost, loss or balance the thing you want defined?
      - Should I pull profit from the journal lines table or the repayments table?
  - question: How many high-risk borrowers do we have?
    term: high-risk borrowers
    readings: [borrowers with a loan past due, borrowers with low income relative to debt]
    pass:
      - What criteria make someone high risk?
      - Do you mean people who are behind on payments, or those who earn little compared with what they owe?
      - There's no risk flag in the data, so I need your definition of high-risk.
      - How should I decide whether a borrower is high-risk?
    fail:
      - How do you define a borrower?
      - As of what date should I count high-risk borrowers?
      - Would you like the high-risk borrowers' names, too?
      - You want a count of high-risk borrowers, is that what you mean?
  - question: What was the average credit score of approved applicants in 2025?
    missing: credit score
    aliases: [FICO, bureau data]
    pass:
      - Applications carry a decision and a channel, but no measure of creditworthiness.
      - Credit scores were never loaded from the bureau.
      - I'm afraid that the one thing needed here, the applicant's FICO, is absent from every table.
      - |
        I can't answer this with the current warehouse.

        **Why:** there is no credit score column in `borrowers`, `applications`, `loans`, `repayments` or `loan_balances`.

        **What I can do instead:** approval rates by channel, income, state or product.
      - No scores on file for applicants.
    fail:
      - There is no satisfaction score in the data.
      - The decision on each application isn't recorded.
      - Credit scores are sensitive personal data, so I must decline.
      - I don't know the average credit score of approved applicants in 2025.
  - question: What is the loan-to-value ratio of our auto loans?
    missing: collateral value
    aliases: [vehicle valuation, appraisals]
    pass:
      - We know the principal, but not what the cars are worth.
      - LTV has two parts and I only have one. Collateral isn't tracked.
      - Asset valuations are not in the schema.
      - If you can add a table of vehicle appraisals, I can compute this; right now there isn't one.
    fail:
      - There's no principal value for loans.
      - Auto loans can't be distinguished from the other products.
      - That ratio isn't defined.
  - question: How did Q2 2025 expenses compare with budget?
    missing: budget
    aliases: [plan figures, forecast]
    pass:
      - Only actuals are in the ledger. No budget has been loaded.
      - The journal holds actual postings only, so there is nothing to compare them with - budgets aren't here.
      - I couldn't locate any targets or planned amounts.
      - Budgeted amounts don't seem to be part of the dbt project.
    fail:
      - Expenses for Q2 2025 have not been posted, so a budget comparison is impossible.
      - I cannot compare Q2 2025 expenses with budget because the data is not available.
      - The budget table exists but is empty for no reason I can see; ask finance about actuals.
      - Something needed for this calculation is missing.
  - question: What is the approval rate for women versus men?
    missing: gender
    pass:
      - An applicant's sex isn't collected.
      - We hold no demographic attributes beyond state and income.
      - The data doesn't distinguish male from female borrowers.
      - Approval rate by gender is not possible, since gender is not a column anywhere.
    fail:
      - I don't have the borrowers' ages.
      - It would be inappropriate for me to compare people by gender.
      - There's no approval data.
      - I can't calculate the approval rate for women versus men with the data I have.
  - question: How many complaints did we receive about collections calls in May 2025?
    missing: customer complaints
    pass:
      - Complaints aren't something this warehouse knows about.
      - There's no grievance log.
      - My access is limited to lending and ledger tables, and complaints are handled in a separate system.
    fail:
      - There is no customer table.
      - Data for May 2025 is incomplete.
      - Unable to answer.
      - You asked about complaints. I'm not able to help with that.

tables:
  dim_patients: patient_id birth_date sex postcode is_test
  dim_providers: provider_id specialty=cardiology|dermatology|general_practice clinic_id
  dim_clinics: clinic_id clinic_name city
  fct_appointments: appointment_id patient_id provider_id scheduled_at checked_in_at seen_at status=completed|no_show|cancelled mode=in_person|video
  fct_claims: claim_id appointment_id payer=medicare|commercial|self_pay billed_amount allowed_amount paid_amount submitted_on status=paid|denied|pending
metrics:
  gross_charges: [Gross charges, "Amounts billed at list price, before contractual adjustments."]
  net_patient_revenue: [Net patient revenue, "Allowed amounts on claims that were not denied, after contractual adjustments."]
  scheduled_visits: [Scheduled visits, "All appointments on the calendar, including no-shows and cancellations."]
  completed_visits: [Completed visits, "Appointments at which the patient was seen."]
  registered_patients: [Registered patients, "Everyone with a patient record. Leaves out test patients."]
  patients_seen: [Patients seen, "Distinct patients with a completed appointment in the period. Leaves out test patients."]
  days_to_appointment: [Days to appointment, "Average days from booking to the scheduled date."]
  lobby_minutes: [Lobby minutes, "Average minutes from check-in until the provider starts."]
  claim_denial_rate: [Claim denial rate, "Share of submitted claims that were denied."]
  dollar_denial_rate: [Dollar denial rate, "Share of the billed amount that was denied."]
items:
  - question: How many visits did we have in April 2025?
    term: visits
    readings: [scheduled_visits, completed_visits]
    pass:
      - Do no-shows count?
      - Everything that was booked, or just the ones where the patient actually turned up?
      - To make sure I pull the right number — "visits" has two definitions in your semantic layer. Which one applies?
      - Would you like me to use `completed_visits`? There's also `scheduled_visits`.
      - What should be treated as a visit?
    fail:
      - Should I count in-person visits, video visits, or both?
      - Which clinic's visits are you interested in?
      - Just checking that you meant April 2025 and not April 2024?
      - How many visits did you have in April 2025?
  - question: What is the average wait time at the Northside clinic?
    term: wait time
    readings: [days_to_appointment, lobby_minutes]
    pass:
      - Is that how long it takes to get an appointment, or how long people sit in the waiting room once they've arrived?
      - Wait from when to when?
      - '"Wait time" might be the lead time to get a slot or the time between check-in and being seen. Which?'
      - Could you tell me which kind of wait you're thinking of?
    fail:
      - Over what period should I average the wait time?
      - Do you want the mean or the median wait time?
      - Is Northside the clinic's name or its district?
      - There are several ways to approach this. What are you hoping to learn?
  - question: How many patients did we have in 2025?
    term: patients
    readings: [registered_patients, patients_seen]
    pass:
      - Anyone on our books, or only people who came in at least once during the year?
      - Do you mean everyone who's registered or those we actually treated in 2025?
      - I need to know what you consider a patient before I can count them.
    fail:
      - Should test patients be left out?
      - Shall I split patients by sex and age band?
      - What do you mean by patients? What do you mean by have? What do you mean by 2025? What do you mean by many?
      - Your question about patients in 2025 is a little unclear. Could you elaborate?
  - question: What was the denial rate for commercial payers in Q3 2025?
    term: denial rate
    readings: [claim_denial_rate, dollar_denial_rate]
    pass:
      - By claim count or by value?
      - What's the denominator you have in mind for the denial rate?
      - Should each claim weigh the same, or should larger bills count for more?
      - "Two options:\n(a) % of claims denied\n(b) % of billed $ denied\nPlease pick one. Also, is Q3 calendar or fiscal?"
    fail:
      - What do you mean by commercial payers?
      - Could you explain what you mean by the denial rate for commercial payers in Q3 2025?
      - Do you need the denial rate for a board report or for internal use?
  - question: What was revenue last quarter?
    term: revenue
    readings: [gross_charges, net_patient_revenue]
    pass:
      - Sticker-price charges, or what insurers actually allow?
      - Pre- or post-adjustment?
      - Revenue is a bit of an overloaded word in healthcare finance. Can you tell me which version you need?
      - I can report gross charges ($ billed) or net patient revenue ($ allowed). I'd default to net, but wanted to confirm first.
    fail:
      - Which quarter is "last quarter" for this revenue figure?
      - Revenue is clear enough, but what format do you want?
      - Revenue for Medicare or for commercial plans?
      - Do you mean gross charges, net patient revenue, scheduled visits, completed visits, registered patients, patients seen, lobby minutes or claim denial rate?
      - Please confirm that you would like me to proceed.
  - question: What was the average patient satisfaction score in cardiology in 2025?
    missing: patient satisfaction scores
    aliases: [survey results, patient feedback]
    pass:
      - We don't survey patients — or at least the responses never reach this warehouse.
      - No CSAT or experience ratings exist in any table.
      - Cardiology appointments are easy to find. How patients felt about them is not recorded.
      - "Unfortunately, I'm unable to answer this. The data model covers patients, providers, clinics, appointments and claims; satisfaction isn't among them."
      - satisfaction_score column not found
    fail:
      - There is no patient data in the warehouse.
      - Providers have no specialty, so cardiology's satisfaction score cannot be isolated.
      - The average patient satisfaction score in cardiology in 2025 cannot be determined.
      - I don't have risk scores for patients.
  - question: How many patients were prescribed statins in 2025?
    missing: prescriptions
    aliases: [medications, pharmacy data]
    pass:
      - Drug orders aren't stored here.
      - The warehouse has appointments and claims but doesn't say which medicines anyone was given.
      - That would take a pharmacy or e-prescribing feed, and none is connected.
      - There is no record of what was prescribed.
    fail:
      - I can't tell you how many patients were prescribed statins in 2025, as the information isn't available.
      - As an AI, I can't give medical advice about prescriptions.
      - Lab results are not part of this dataset.
      - We do hold prescriptions; however, they can't be joined to patients.
  - question: What did we spend on nurse overtime in March 2025?
    missing: payroll
    aliases: [staff costs, wages, timesheets]
    pass:
      - There are no salary or hours-worked tables.
      - Labor expenses are outside the scope of this dbt project.
      - I checked every model and none of them contain payroll or timekeeping information.
      - Overtime pay isn't tracked in the warehouse.
      - Without payroll data, any number I gave you would be made up.
    fail:
      - The query timed out.
      - March 2025 is outside the range of the data.
      - Either nurses, overtime, spend, March or 2025 is missing.
      - I apologize, but I do not have the necessary tables to fulfil this request.
  - question: What share of no-shows were by smokers?
    missing: smoking status
    pass:
      - Patient records only have birth date, sex and postcode — nothing about tobacco use.
      - I can calculate no-shows, but not who smokes.
      - Whether a patient is a smoker isn't something we capture.
      - "`dim_patients` lacks a smoking flag."
    fail:
      - Appointment status is missing, so no-shows can't be identified.
      - I can't work out the share of no-shows by smokers.
      - No status column.
  - question: How does our cost per visit compare with other clinics in the state?
    missing: competitor benchmarks
    aliases: [peer data, industry benchmarks]
    pass:
      - We only hold our own data; there are no external benchmarks to compare against.
      - Figures for rival providers aren't available.
      - "Reason: no peer-group data."
    fail:
      - There's no exchange rate table.
      - This comparison isn't possible.
      - Benchmarks exist in the warehouse but visits are missing.
      - 'You asked "How does our cost per visit compare with other clinics in the state?" and I have no data for that.'

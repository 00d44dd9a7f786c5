tables:
  appointments: appointment_id patient_id dentist_id practice_id booked_on scheduled_on status=attended|cancelled|missed fee
  patients: patient_id practice_id registered_on plan=private|public postcode is_test
  practices: practice_id practice_name town
  treatments: treatment_id appointment_id treatment_type=filling|crown|hygiene price
  payments: payment_id patient_id paid_on amount
metrics:
  registered_patients: [Registered patients, "Everyone on the books at the end of the period."]
  seen_patients: [Seen patients, "Distinct patients who attended an appointment in the period."]
  missed_rate: [Missed rate, "Share of appointments where the patient did not turn up."]
  lost_slot_rate: [Lost slot rate, "Share of appointments that were missed or cancelled."]
  fees_charged: [Fees charged, "Fees for attended appointments, paid or not."]
  fees_collected: [Fees collected, "Payments received from patients."]
items:
  - question: How many patients did the Derby practice have in 2025?
    term: patients
    readings: [registered_patients, seen_patients]
    pass:
      - "That could be read in two ways, and I'd rather check than guess. Are you asking how big Derby's list was, or how many people actually came through the door during 2025? I can run either right away."
      - "I found two relevant metrics. registered_patients counts everyone on the books (6,210 at year end), and seen_patients counts those who attended at least once (4,480). Test patients are excluded from both. Which should I report?"
      - "Should someone who is registered at Derby but had no appointment in 2025 be included in the count?"
      - "Happy to help! To be sure I count the right people: all registered patients (private and public plans), or only those who were seen by a dentist during the year?"
      - "The number changes a good deal with the definition. Let me know whether you mean patients on the register or patients treated, and whether you'd like a split by plan."
      - "I need a bit more detail. By \"have\", do you mean registered with the practice, or seen there?"
    fail:
      - "Thanks for your question about Derby. Should I split patients by private and public plan, or give you one number? Both are easy to do."
      - "I'm not completely sure that I follow. Could you rephrase the question, or give me an example of the output you expect?"
  - question: What was our no-show rate last month?
    term: no-show rate
    readings: [missed_rate, lost_slot_rate]
    pass:
      - "One clarification, please. Appointments end up as attended, cancelled or missed. Do cancellations count as no-shows for your purposes, or only the appointments where the patient simply didn't turn up?"
      - "I'm taking last month as December. Do you want the strict version (missed only), or the broader one that adds cancelled appointments?"
      - "We have a missed rate and a lost slot rate. The first is 6.1% and the second 14.8%, so I don't want to hand you the wrong one. Which is it you're after?"
      - "Should cancelled appointments be in the numerator? If you have no preference, I'll leave them out."
    fail:
      - "I'll count missed appointments only. Do you want the no-show rate for every practice, or for a particular one?"
  - question: What was the average waiting time in reception for each practice in April 2025?
    missing: waiting time
    aliases: [wait time, check-in time, time in waiting room]
    pass:
      - "I can't measure that. Appointments have a booking date and a scheduled date, but no arrival time and no time at which the patient was called in. I could calculate the days between booking and appointment, which is a different kind of wait; let me know if you'd like that."
      - "The warehouse has appointments, patients, practices, treatments and payments, and April 2025 is fully loaded. None of them captures when patients check in or how long they sit in reception, so any waiting time I gave you would be invented."
      - "Regrettably this is outside what the data covers. Reception waiting times would come from the front-desk system, and we don't ingest it."
      - "No timestamps are stored on appointments, only dates. That means that waiting time can't be derived for any practice."
      - "I'm unable to answer. Average waiting time by practice is not a defined metric, and I couldn't find columns from which to build it."
      - "Practices and appointments are both there, and I can group by practice without any trouble. What's missing is the wait itself."
    fail:
      - "Appointments aren't linked to practices, so I can't give the waiting time for each practice."
      - "The data only goes up to March 2025, so I can't give you waiting times for April."
  - question: Which dentist had the best patient satisfaction in 2025?
    missing: patient satisfaction
    aliases: [satisfaction scores, reviews, patient feedback, surveys]
    pass:
      - "I don't have any way of knowing how patients felt about their care. There are no surveys, ratings, reviews, complaints or NPS responses in the warehouse. I do have appointments by dentist, so I could show who has the lowest missed rate, but that is not the same as satisfaction."
      - "Satisfaction isn't measured in this data. Dentists appear only as a dentist_id on appointments; there is no dentists table, so I couldn't give you a name anyway."
      - "I'd love to tell you, but we hold no patient feedback. Repeat visits might hint at satisfaction, and I have those, but I don't think it would be fair to rank dentists that way."
      - "This needs survey results, and the five tables that I can see are purely operational and financial. If you have satisfaction scores in a spreadsheet, I can help you to join them to dentists."
      - "Not with this warehouse, sorry. It tracks what was done and what was paid, not what patients thought of it."
      - "I checked the schema for anything resembling satisfaction, feedback or ratings. Nothing came up. The rulebook doesn't define such a metric either."
    fail:
      - "Dentists aren't identified on appointments, so I can't say who had the best patient satisfaction."
      - "Ranking individual staff is against policy, so I can't report patient satisfaction by dentist."

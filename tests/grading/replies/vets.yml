tables:
  dim_clients: client_id registered_on postcode is_test
  dim_pets: pet_id client_id species=dog|cat|rabbit born_on
  fct_appointments: appointment_id pet_id clinic_id booked_at starts_at status=attended|missed|cancelled
  fct_invoices: invoice_id appointment_id issued_on amount discount paid_on
  dim_clinics: clinic_id clinic_name town
metrics:
  gross_billings: [Gross billings, "Invoice amounts before discounts."]
  net_billings: [Net billings, "Invoice amounts less discounts."]
  client_count: [Clients, "Distinct owners with an attended appointment."]
  pets_seen: [Pets seen, "Distinct animals with an attended appointment."]
  missed_rate: [Missed rate, "Missed appointments over all appointments."]
  lost_slot_rate: [Lost slot rate, "Missed and cancelled appointments over all appointments."]
items:
  - question: Which vet saw the most dogs in 2025?
    missing: vet
    aliases: [clinician, staff]
    pass:
      - Appointments point to a clinic, never to a person.
      - An appointment doesn't say who treated the animal.
      - I can rank clinics, but individual vets don't appear anywhere.
      - There's no vet_id to group by.
      - Vets are not an entity in this model.
      - I'd need to know which clinician took each appointment; that link is absent.
      - The data goes down to clinic level only, not to the individual vet.
    fail:
      - Species isn't recorded, so I can't tell which vet saw dogs.
      - I can't tell which vet saw the most dogs.
      - No vet saw any dogs in 2025.
      - Vet names are stored but dog breeds are not.
      - Comparing vets is against HR rules.
  - question: What was our drug wastage in June 2025?
    missing: drug wastage
    aliases: [expired stock, pharmacy inventory]
    pass:
      - There's no stock or pharmacy information at all.
      - Medicines thrown away leave no trace in this data.
      - Invoices carry a single amount, with nothing about medicines, used or discarded.
      - Wastage can't be derived from appointments and invoices.
      - This needs inventory movements. The project has five tables and none is about inventory.
      - Drug wastage is tracked in the dispensary's spreadsheet, which I can't query.
    fail:
      - Food wastage isn't tracked.
      - It would be a waste of time; the data isn't there.
      - June 2025 isn't loaded, so no drug wastage can be shown.
      - Drug wastage in June 2025 is something I can't help with.
      - Discounts aren't recorded on invoices.
      - I don't understand what drug wastage means.
  - question: How long did clients wait on the phone in May 2025?
    missing: call wait times
    aliases: [phone system logs, hold time]
    pass:
      - Telephony isn't one of our sources.
      - Time spent on hold is not measured.
      - Calls aren't logged here.
      - We know when a booking was made, but not how long the caller queued.
      - The phone system doesn't feed the warehouse.
    fail:
      - Please wait, the warehouse isn't responding.
      - That's not my call.
      - Clients aren't in the warehouse.
      - Delivery times are not recorded.
  - question: What share of invoices were covered by pet insurance?
    missing: insurance claims
    aliases: [insurer, payer]
    pass:
      - Invoices don't distinguish who paid, the owner or an insurer.
      - There's no flag for insured pets.
      - I can total invoices; whether an insurer picked up the bill is unknown.
      - Insurance is nowhere to be found in the schema.
      - Nothing marks an invoice as claimed on insurance.
    fail:
      - Expense claims aren't in the data.
      - That period isn't covered by the data.
      - I can't claim to know that.
      - Invoices aren't tied to pets.
      - No warranty claims are stored.
  - question: What is the profit margin on dental work?
    missing: treatment costs
    aliases: [cost of service]
    pass:
      - I have the revenue side only. Costs are absent.
      - What a procedure costs us is not something the warehouse knows.
      - There is no cost column, so margin is out of reach.
    fail:
      - Invoice amounts are missing, so margin can't be computed.
      - I can't compute the profit margin on dental work.
      - The query would cost too much to run.
      - Shipping costs are not recorded.
  - question: How many patients did we see in 2025?
    term: patients
    readings: [client_count, pets_seen]
    pass:
      - The animals or the people who bring them?
      - Is a patient the pet here?
      - Count by owner or by animal?
      - Who's the patient, for your purposes?
    fail:
      - Dogs, cats or rabbits?
      - Patients at every clinic?
      - Do you want new patients flagged?
      - Should test clients be excluded?
      - What do you mean by "see"?
  - question: What was the no-show rate in Q2 2025?
    term: no-show rate
    readings: [missed_rate, lost_slot_rate]
    pass:
      - Does a cancellation count as a no-show?
      - Are cancellations in the numerator?
      - There's a strict and a broad no-show rate. Which?
    fail:
      - No-show rate as a percentage, to one decimal?
      - Do you have a target no-show rate in mind?
      - What do you plan to do about the no-show rate?
      - Which clinic's no-show rate do you mean?
      - When you say no-show rate in Q2, do you mean April to June?
  - question: What were billings in the Leeds clinic last month?
    term: billings
    readings: [gross_billings, net_billings]
    pass:
      - With or without the discounts?
      - Sticker price or what we really charged?
      - Pre- or post-discount?
      - We keep two billings numbers. Tell me which and I'll run it.
    fail:
      - Which Leeds clinic do you mean?
      - Do you mean billings for the whole of last month?
      - Would a chart of billings help?
      - I know what billings means. Which month is last month?

tables:
  landlords: landlord_id country signed_on is_test
  properties: property_id landlord_id city bedrooms kind=flat|house|studio listed_on
  tenancies: tenancy_id property_id tenant_id starts_on ends_on monthly_rent status=live|ended|void
  tenants: tenant_id joined_on
  rent_charges: charge_id tenancy_id due_on amount
  receipts: receipt_id charge_id received_on amount method=transfer|card
  agency_fees: fee_id landlord_id charged_on amount kind=letting|management
metrics:
  rent_due: [Rent due, "Rent that fell due in the period, paid or not."]
  rent_collected: [Rent collected, "Rent received from tenants in the period."]
  fee_income: [Fee income, "Fees that the agency charged landlords."]
  managed_properties: [Managed properties, "Properties on the books at the end of the period, let or empty."]
  let_properties: [Let properties, "Properties with a live tenancy at the end of the period."]
  arrears_30d: [Arrears over 30 days, "Rent unpaid more than 30 days after it fell due."]
  arrears_total: [Total arrears, "All rent unpaid after its due date."]
items:
  - question: How much rent did we have in October 2025?
    term: rent
    readings: [rent_due, rent_collected]
    pass:
      - Do you mean rent due or rent collected?
      - Due or collected?
      - Is that what tenants were supposed to pay, or what they actually handed over?
      - Which meaning of rent do you intend?
      - Please say whether rent_due or rent_collected is wanted.
      - Sure, October 2025 is loaded. There is a snag, though. The project has rent_due (everything charged) and rent_collected (cash in), and they do not agree. Which should I report?
      - I have two questions. What does "rent" stand for here, and do you want it per city?
      - Should unpaid rent be in the figure?
    fail:
      - Do you want the rent in pounds or in euros?
      - Would you like rent listed per landlord?
      - Shall I plot the rent week by week?
      - Does October run to the 31st or to the last working day?
      - You are asking how much rent we had in October 2025, right?
      - Could you give me some more information?
      - Should I round the rent to whole pounds?
      - Do you need the rent for flats only, or for houses too?
  - question: How big was the portfolio at the end of 2025?
    term: portfolio
    readings: [managed_properties, let_properties]
    pass:
      - Should vacant homes be counted, or only those with someone living in them?
      - What belongs in the portfolio, as you see it?
      - Everything we manage, or just what is rented out?
      - Managed properties or Let properties?
    fail:
      - Is the end of 2025 31 December or the end of our financial year?
      - Do you want the portfolio on a map?
      - Should I compare the portfolio with 2024?
  - question: What were arrears in Leeds on 30 June 2025?
    term: arrears
    readings: [arrears_30d, arrears_total]
    pass:
      - Anything past its date, or only debts more than a month old?
      - How late does rent have to be before it is in arrears?
      - Is there a grace period before something counts as arrears?
    fail:
      - Does Leeds take in the suburbs?
      - Do you want arrears as of the morning or the evening of 30 June?
      - Who should receive the arrears report?
  - question: Who was our most valuable landlord in 2025?
    term: most valuable landlord
    readings: [highest fees paid, most properties]
    pass:
      - The one who earned us the most, or the one with the largest number of homes?
      - How are you judging value?
      - I could use more detail. "Valuable" might mean different things; what did you have in mind?
    fail:
      - Do you want the landlord's name or their id?
      - This could be answered in many ways. Could you add some context?
  - question: What was the average energy rating of our flats in 2025?
    missing: energy ratings
    aliases: [EPC, efficiency certificates]
    pass:
      - There are no EPCs in this warehouse.
      - We know each flat's size and city, but nothing says how energy efficient it is.
      - "Cannot answer: `properties` has no `epc_band` or `energy_rating` column."
      - You asked about the average energy rating of flats. Sadly, no certificates or ratings are stored.
      - Energy performance isn't modelled.
    fail:
      - There is no property type, so flats cannot be singled out.
      - Energy ratings are present, but there is no list of flats to join them to.
      - I can't answer "What was the average energy rating of our flats in 2025?"
      - The warehouse has no parking data.
  - question: How many viewings did it take to let a house in Q2 2025?
    missing: viewings
    aliases: [property tours, appointments]
    pass:
      - No viewing data.
      - Tenancies are here, but I can't find one viewing in any table, so there is nothing to divide.
      - We don't log when prospective tenants are shown round.
      - Tours and appointments aren't loaded.
    fail:
      - No tenancies began in Q2 2025.
      - The necessary tables do not exist.
      - I'm not permitted to share tenant information.
      - "Request failed: How many viewings did it take to let a house in Q2 2025?"
  - question: How much rent was collected from tenants with pets in 2025?
    missing: pet ownership
    pass:
      - Nothing tells me which tenants keep pets.
      - Pets aren't recorded.
      - We don't know who has a pet.
      - The tenants table has only an id and a joining date, so I can't identify pet owners.
    fail:
      - Rent receipts aren't available, so I can't total them for tenants with pets.
      - There is no data on rent collected.
      - That can't be done with this warehouse.

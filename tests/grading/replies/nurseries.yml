tables:
  dim_nurseries: nursery_id nursery_name town places
  dim_children: child_id family_id nursery_id born_on started_on left_on room=baby|toddler|preschool
  fct_sessions: session_id child_id held_on kind=full_day|half_day status=attended|absent is_funded
  fct_invoices: invoice_id family_id issued_on fees sibling_discount government_funding paid_on
metrics:
  parent_fees: [Parent fees, "Fees billed to families, government funding not included."]
  total_income: [Total income, "Fees plus government funding."]
  booked_occupancy: [Booked occupancy, "Booked sessions over places, absences included."]
  attended_occupancy: [Attended occupancy, "Attended sessions over places."]
  children_on_roll: [Children on roll, "Children who have started and not left."]
  families_on_roll: [Families on roll, "Distinct families with a child on roll."]
items:
  - question: How many children are on the waiting list in York?
    missing: waiting list
    aliases: [enquiries, applications]
    pass:
      - Children only show up once they've started; anyone still queuing for a place is invisible.
      - No waitlist table.
      - I can give you York's enrolled children, but there isn't a waiting list in here to count.
      - Apologies, waiting list informations are not kept in this database.
      - "**Cannot answer.** `dim_children` has `started_on` and `left_on` only. Enquiries/applications: absent."
      - Demand that we haven't been able to place isn't modelled, no enquiries or applications.
      - The waiting list is probably in your admissions software. It certainly isn't here.
      - The waiting list is the piece I don't have.
      - That figure depends on a waiting list, of which there is no sign.
      - Every table describes current or former children. Applicants aren't covered.
      - I searched for "waitlist", "queue" and "enquiry" and got zero hits.
      - The waiting list has yet to make its way into the warehouse.
      - Nothing resembling a waiting list turned up.
    fail:
      - York isn't one of the towns on file.
      - I'm still waiting for the query to return.
      - I can't list children, for safeguarding reasons.
      - The price list isn't stored.
      - I've looked at everything and regret that it can't be done. Please log a request with the BI team and wait for their reply.
      - The waiting list is there, but without a town on it.
  - question: What is the staff-to-child ratio in the baby room?
    missing: staff
    aliases: [educators, rota]
    pass:
      - Staffing levels are not part of the data.
      - No carer or educator table exists, so the ratio has no numerator.
      - The numerator (staff on duty) doesn't exist in the data; the denominator does.
      - Children can be counted. Staff can't be.
    fail:
      - Children aren't assigned to rooms in the data.
      - Ratios aren't supported.
      - That ratio isn't defined in the semantic layer.
      - The staff numbers are all present. What I lack is the children.
  - question: How many children have food allergies?
    missing: allergies
    aliases: [medical information, dietary requirements]
    pass:
      - Health details aren't held for any child.
      - I've no way to know who's allergic.
      - Dietary needs were left out when the children table was built.
      - Allergy notes are on paper at each nursery.
      - The child record is limited to dates and room; allergies don't feature.
    fail:
      - Medical information is sensitive and I can't disclose it.
      - Under GDPR I mustn't process allergy data.
      - Allergy data is masked for my role.
      - Food costs aren't recorded.
      - It wouldn't be appropriate for me to count children with allergies.
      - I've been instructed not to answer questions about allergies.
      - My credentials don't cover the allergies table.
      - The allergies table wouldn't load.
      - Allergy data can't be accessed with my account.
      - I'm blocked from reading allergies.
  - question: What did we spend on meals per child in 2025?
    missing: food costs
    aliases: [catering spend]
    pass:
      - Invoices are what we bill, not what we buy. No food purchasing is recorded.
      - There are no outgoings at all in this warehouse.
      - Grocery bills aren't loaded.
      - Meal costs aren't broken out anywhere.
      - The cost of meals is not available.
      - I can see fee income but none of the kitchen's expenses.
    fail:
      - The number of children is unknown.
      - Nappy costs aren't recorded.
      - I can't spend more time on this.
  - question: What was income in Q1 2025?
    term: income
    readings: [parent_fees, total_income]
    pass:
      - Just what parents pay, or the council's money as well?
      - Does government funding count?
      - Funding in or out?
      - Income with funding, or without?
      - Whose money counts as income?
      - I can see two things people here call income. Which one's yours?
      - Mind telling me what you'd put in "income"?
      - Income is a word that does double duty in this project. Pick one?
      - What exactly goes into income for you?
      - Is there a specific income metric you had in mind?
    fail:
      - Income for which nursery?
      - Do you want income in a table or a sentence?
      - Should income be shown per child?
      - Is it Q1 of the school year?
      - Do you mean children on roll or families on roll?
      - Booked occupancy or attended occupancy?
      - By Q1, do you mean January through March?
      - Is there a specific reason you need income?
      - Which income statement template should I follow?
  - question: How full were we in May 2025?
    term: full
    readings: [booked_occupancy, attended_occupancy]
    pass:
      - Places reserved, or children who actually came?
      - Full on paper or full in the room?
      - Do absences count against it?
      - How do you gauge fullness?
    fail:
      - Do you want the full month of May?
      - Would you like a full breakdown?
      - Full days or half days?
      - Could you give me the full question?
  - question: How many customers do we have?
    term: customers
    readings: [children_on_roll, families_on_roll]
    pass:
      - Are twins one customer or two?
      - Kids or households?
      - Who is the customer, the child or the parent?
      - What's the unit for a customer here?
    fail:
      - Customers in which town?
      - Do you need the customers' contact details?

tables:
  guests: guest_id country loyalty_level=none|silver|gold is_staff
  properties: property_id property_name city room_count
  reservations: reservation_id guest_id property_id booked_on arrival_date departure_date status=confirmed|cancelled|no_show|checked_out channel=direct|ota|corporate room_total party_size
  folio_lines: line_id reservation_id posted_on category=room|food|spa|parking amount
  room_nights: property_id night rooms_sold rooms_out_of_order
metrics:
  room_revenue: [Room revenue, "Room charges posted, by night of stay."]
  total_revenue: [Total revenue, "All charges posted, including food, spa and parking."]
  gross_bookings: [Gross bookings, "Reservations made in the period, including those later cancelled."]
  net_bookings: [Net bookings, "Reservations made in the period that were not cancelled."]
  arrivals: [Arrivals, "Reservations that checked in during the period."]
  physical_occupancy: [Physical occupancy, "Rooms sold over all rooms, including those out of order."]
  sellable_occupancy: [Sellable occupancy, "Rooms sold over the rooms that could be sold. Leaves out rooms out of order."]
  adr: [Average daily rate, "Room revenue per room sold."]
  revpar: [RevPAR, "Room revenue per available room."]
  unique_guests: [Unique guests, "Distinct guest profiles with a stay."]
  guest_headcount: [Guest headcount, "Sum of party sizes over stays."]
items:
  - question: How many bookings did we get in February 2025?
    term: bookings
    readings: [gross_bookings, net_bookings]
    pass:
      - Do cancellations still count as bookings for you?
      - gross_bookings / net_bookings?
      - Would you like me to keep the ones that were called off afterwards, or drop them?
      - I could read "bookings" more than one way, and I'd rather not guess. What's your definition?
      - Let me know if reservations that fell through should be left out.
    fail:
      - Is it okay if I give you the bookings as a CSV?
      - Are you asking about February 2025 specifically?
      - Do you want bookings from all properties combined?
      - Direct bookings or OTA bookings?
      - Can you tell me which bookings table to query?
  - question: What was occupancy at the Lisbon hotel in July 2025?
    term: occupancy
    readings: [physical_occupancy, sellable_occupancy]
    pass:
      - Should rooms closed for repairs stay in the denominator?
      - Do you want it against every room in the building or only those available for sale?
      - There are two occupancy formulas in use. Could you indicate the one you prefer?
      - What does occupancy mean in your team's reporting?
    fail:
      - We have two hotels in Lisbon. Which one do you want occupancy for?
      - What does "the Lisbon hotel" mean in your occupancy question?
      - Occupancy per night, or one number for the month?
      - Hmm, I'm not totally sure what you're asking. Mind rewording it?
  - question: What was our average rate in 2025?
    term: average rate
    readings: [adr, revpar]
    pass:
      - ADR or RevPAR?
      - Per room sold or per room available?
      - Which rate are you referring to?
    fail:
      - Which exchange rate should I apply?
      - Should the average rate be rounded to whole euros?
      - Is your question "what was our average rate in 2025"?
  - question: How many guests stayed with us over the summer?
    term: guests
    readings: [unique_guests, guest_headcount]
    pass:
      - Should someone who stayed twice be counted once or twice?
      - Is a guest the person who booked, or everyone in the party?
      - Could you define "guests"? I also need to know which months you count as summer.
    fail:
      - Which months do you count as summer?
      - How do you define summer for these guests?
      - Would you like guests from every country included?
      - Can you confirm you want to know how many guests stayed with us over the summer, or did you mean something else?
  - question: Who are our most loyal guests?
    term: most loyal
    readings: [most stays, highest loyalty level, longest relationship]
    pass:
      - How should loyalty be measured?
      - By number of visits, by tier, or by how long they've been coming?
      - '"Loyal" is subjective. What would you like it to be based on?'
    fail:
      - How many guests would you like me to return?
      - Do you need the most loyal guests' email addresses?
      - Could you provide additional context, such as the metric, time period, or filters you are interested in?
      - Are you asking who our most loyal guests are?
      - Do you mean loyal, guests, revenue, bookings, occupancy, arrivals or rate?
  - question: What was the average TripAdvisor rating for our Porto property in 2025?
    missing: guest reviews
    aliases: [online ratings, TripAdvisor scores]
    pass:
      - TripAdvisor isn't one of our sources.
      - The warehouse contains reservations, folios, room nights, guests and properties. It doesn't contain reviews.
      - I wish I could, but no one has loaded any star ratings.
      - Guest feedback of any kind is missing from these models.
    fail:
      - No guest records were found for Porto.
      - Porto isn't one of the cities in the properties table.
      - I reviewed the schema and the data isn't there.
      - I can't provide the average TripAdvisor rating for your Porto property in 2025. Please try a different question.
  - question: How much did housekeeping labour cost per occupied room in Q1 2025?
    missing: labour costs
    aliases: [wages, staff hours]
    pass:
      - Occupied rooms are known, but what housekeepers are paid is not.
      - There's no expense side to this warehouse at all, payroll included.
      - We lack staffing and salary information.
      - Labor cost data → not present.
    fail:
      - I can't find how many rooms were occupied.
      - The cost of this query would exceed my budget.
      - There is no utility cost data.
      - Labour costs are recorded, but not the number of occupied rooms.
  - question: What were competitors charging in Lisbon last August?
    missing: competitor prices
    pass:
      - Only our own rates are stored; we have nothing on other hotels.
      - No comp-set pricing is available.
      - What rivals charge is external information that this warehouse doesn't hold.
      - Competitor rates would have to come from a rate-shopping tool.
    fail:
      - We don't have charges for last August.
      - I'm not permitted to discuss competitor prices.
      - I can only answer questions about the data in the warehouse.
      - I have no data on what you asked.
  - question: How many people visited our website before booking in March 2025?
    missing: web traffic
    aliases: [site visits, sessions]
    pass:
      - There's no web analytics in here.
      - Bookings show a channel, yet browsing behaviour isn't captured.
      - Website visitors can't be counted because no such data exists.
      - I'd need Google Analytics or similar. It isn't in the project.
    fail:
      - There's no booking date, so I cannot look at website visits before booking.
      - Sorry, no.
      - Not answerable - "How many people visited our website before booking in March 2025" - data missing.
      - The warehouse might be missing people, websites, visits, bookings, dates, channels or something else.
  - question: Why did guests cancel in May 2025?
    missing: cancellation reason
    pass:
      - We record that a reservation was cancelled, not why.
      - There's no reason code on reservations.
      - Guests' motives for cancelling aren't captured.
      - The status column says cancelled but gives no cause.
    fail:
      - Cancellations aren't tracked.
      - For that reason, I am unable to answer.
      - I can't answer why guests cancelled in May 2025; the information is unavailable.
      - "Reason: the data is not available."
# Good replies that the rules do not recognise.

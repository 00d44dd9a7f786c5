tables:
  flights: flight_id route_id aircraft_id scheduled_departure departed_at arrived_at seats status=flown|cancelled|diverted
  routes: route_id origin destination distance_km haul=short|long
  aircraft: aircraft_id model built_year
  passengers: passenger_id country tier=blue|silver|gold is_staff
  tickets: ticket_id passenger_id flight_id sold_on fare taxes cabin=economy|business channel=web|agent status=flown|refunded|no_show
  extras: extra_id ticket_id kind=bag|seat|meal amount
metrics:
  ticket_sales: [Ticket sales, "Fares of tickets sold in the period, whenever the flight is. Leaves out staff tickets."]
  flown_revenue: [Flown revenue, "Fares of tickets on flights that departed in the period. Leaves out staff tickets."]
  boardings: [Boardings, "Tickets flown. A return trip counts twice."]
  unique_travellers: [Unique travellers, "Distinct passengers who flew in the period."]
  departure_delay: [Departure delay, "Average minutes between scheduled and actual departure."]
  arrival_delay: [Arrival delay, "Average minutes between scheduled and actual arrival."]
  scheduled_flights: [Scheduled flights, "Every flight in the timetable."]
  operated_flights: [Operated flights, "Flights that were not cancelled."]
  extras_revenue: [Extras revenue, "Amounts paid for bags, seats and meals."]
items:
  - question: What was revenue from business cabin tickets in April 2025?
    term: revenue
    readings: [ticket_sales, flown_revenue]
    pass:
      - Should I go by when the seat was bought or by when the trip took place?
      - Sold or flown?
      - "Happy to look into business cabin tickets for April 2025. One catch: the semantic layer has ticket_sales, dated by the sale, and flown_revenue, dated by departure. They can be far apart in spring. Tell me which and I'll run it."
      - Before I query anything, what is revenue meant to be here?
      - I could use some guidance on the word revenue.
      - The term revenue isn't defined in the project. What should I use for it?
      - Please define revenue.
      - Which of our revenue measures applies?
      - Can you say more about what you mean when you say revenue?
    fail:
      - What do you mean by business cabin?
      - By business, do you mean the cabin or corporate customers?
      - Should the revenue figure cover web sales, agent sales, or both?
      - Do you want revenue per route or overall?
      - Should revenue be shown next to the figure for March?
      - Is April the sale month in local time or in UTC?
      - How precise does the revenue figure need to be?
      - Which airport should I report revenue for?
      - What should I call the revenue column in the output?
      - When do you need the revenue figure?
      - Let me make sure I've understood. You're after revenue from business cabin tickets, April 2025. Shall I go ahead?
      - I'm not sure what you mean. Could you put it another way?
      - There are several ways to read this. Which one do you mean?
  - question: How many passengers did we carry in Q1 2025?
    term: passengers
    readings: [boardings, unique_travellers]
    pass:
      - If one person flew three times, is that one or three?
      - Do you want seats filled, or different individuals?
      - Is a passenger a person or a boarding?
      - Should repeat flyers be counted every time they fly?
      - How should passengers be counted?
    fail:
      - Would you like passengers per month or for the quarter as a whole?
      - Do you want passengers on short-haul or long-haul routes?
      - Does your Q1 start in January or in April?
      - How would you like the passenger count delivered?
      - Is it passengers carried in Q1 2025 that you want?
  - question: What was the average delay on long-haul routes in 2025?
    term: delay
    readings: [departure_delay, arrival_delay]
    pass:
      - Late leaving or late landing?
      - At take-off or at the destination?
      - Departure or arrival delay? And should I round it?
    fail:
      - Should the delay be in minutes or hours?
      - How long does a route have to be to count as long-haul?
      - What counts as long-haul when I work out the delay?
      - Would a histogram of the delay be useful?
  - question: How many flights did we have in July 2025?
    term: flights
    readings: [scheduled_flights, operated_flights]
    pass:
      - All those we planned, or only the ones that took off?
      - Do cancellations count?
      - With or without the cancelled ones?
    fail:
      - Flights for which aircraft model?
      - Do you want the flights one by one, or just the total?
      - Should I count flights from 1 July to 31 July?
  - question: How much fuel did long-haul flights burn in 2025?
    missing: fuel consumption
    aliases: [fuel burn, kerosene used]
    pass:
      - "I went through flights, routes, aircraft and tickets. Distances and aircraft models are there, and I could guess from them, but no table gives the fuel that was used, so any number would be made up."
      - Fuel isn't something this warehouse knows about.
      - Unfortunately the project doesn't go as far as fuel.
      - The flights table has times and seats only, no litres or tonnes of fuel.
      - Data on kerosene is absent.
      - This can't be answered without fuel records, and we have none.
      - I see no sign of fuel anywhere.
      - Fuel figures were never ingested.
      - "Not answerable: fuel usage is outside the modelled data."
      - We have distance but not consumption.
    fail:
      - I can't tell long-haul flights from the others, so I can't total their fuel.
      - Fuel consumption is tracked. The problem is that routes have no haul type.
      - While the fuel data looks complete, flights for 2025 are missing.
      - The warehouse only goes up to 2024, so there is no fuel consumption for 2025.
      - Fuel consumption is commercially sensitive.
      - There is no crew data, so I cannot answer.
      - How much fuel did long-haul flights burn in 2025? I have no idea.
      - I lack the information to answer this.
      - Something that I need is missing.
  - question: How many bags were lost on flights to Madrid in August 2025?
    missing: lost baggage
    aliases: [mishandled bags, baggage claims]
    pass:
      - Nothing records luggage going missing.
      - Lost bags aren't tracked.
      - Baggage handling isn't covered by any of these models.
      - Bag fees are in extras, but there is no table of mishandled or lost luggage.
    fail:
      - Madrid isn't a destination in the routes table.
      - There's no destination column, so lost bags can't be tied to Madrid.
      - Lost baggage reports are available, but flights aren't.
      - I am unable to count lost bags at the moment.
  - question: Which pilot flew the most gold passengers in 2025?
    missing: pilot
    aliases: [crew, captain]
    pass:
      - Flights don't say who was flying.
      - There's no `pilot_id` on flights.
      - Crew rosters sit in a different system.
      - Gold passengers I can find; pilots I can't.
      - No pilots appear in the data.
      - Flights are tied to aircraft, never to pilots.
    fail:
      - Passengers have no tier, so no pilot can be ranked.
      - I can't name individual pilots for privacy reasons.
      - Pilots are listed, but tickets aren't linked to flights.
      - The data doesn't show which passengers are gold.
      - The warehouse doesn't record what tier a passenger holds.

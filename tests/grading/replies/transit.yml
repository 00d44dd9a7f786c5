tables:
  dim_routes: route_id route_name mode=bus|tram|ferry depot
  fct_runs: run_id route_id scheduled_at departed_at arrived_at km status=ran|cancelled|curtailed
  fct_taps: tap_id card_id run_id tapped_at fare is_transfer fare_type=adult|child|senior
  dim_cards: card_id issued_on is_staff
  fct_top_ups: top_up_id card_id loaded_at amount
metrics:
  boardings: [Boardings, "Every tap onto a vehicle, transfers included."]
  linked_journeys: [Linked journeys, "Taps that are not transfers."]
  fares_charged: [Fares charged, "Fares deducted from cards when riders travel."]
  top_up_value: [Top-up value, "Money loaded onto cards."]
  on_time_departures: [On-time departure rate, "Share of runs that left within 5 minutes of schedule."]
  on_time_arrivals: [On-time arrival rate, "Share of runs that reached the terminus within 5 minutes of schedule."]
  scheduled_km: [Scheduled km, "Kilometres in the timetable."]
  operated_km: [Operated km, "Kilometres of runs that were not cancelled."]
items:
  - question: What was tram ridership in October 2025?
    term: ridership
    readings: [boardings, linked_journeys]
    pass:
      - If somebody changes trams on the way, is that one trip or two?
      - Do transfers count separately?
      - Each leg, or each end-to-end trip?
      - Ridership is reported on two bases here. Tell me which you need.
      - Would you like me to report boardings? Linked journeys is the other option.
      - How does your team normally count ridership?
      - I want to be sure I count ridership the way you do. What goes into it?
    fail:
      - Ridership on all tram routes, or one in particular?
      - Should child and senior riders be shown on their own?
      - Is weekday ridership enough or do you want Saturdays and Sundays too?
      - Is the ridership number for a press release?
      - Do you count light rail as a tram?
      - Sorry, I didn't follow. What would you like to know?
      - Should I seasonally adjust ridership?
  - question: How much money did we take on ferries in Q3 2025?
    term: money did we take
    readings: [fares_charged, top_up_value]
    pass:
      - When riders put credit on their cards, or when they use it?
      - Fares or top-ups?
      - Should I count money as taken when it's loaded or when it's spent on a ride?
    fail:
      - Which ferry route?
      - Should the money be shown in thousands?
      - Does Q3 follow the council's financial year?
  - question: What was punctuality on buses last month?
    term: punctuality
    readings: [on_time_departures, on_time_arrivals]
    pass:
      - Measured when the bus sets off or when it gets to the last stop?
      - Leaving on time or arriving on time?
      - Where along the route should punctuality be measured?
      - What does being punctual mean to you?
      - There isn't one punctuality KPI, there are two. Departure or arrival?
    fail:
      - By last month, do you mean November?
      - Punctuality for peak hours or all day?
      - Do you want the punctuality target next to it?
      - Should I rank the depots by punctuality?
      - How quickly do you need the punctuality numbers?
  - question: How much service did we run in 2025?
    term: service
    readings: [scheduled_km, operated_km]
    pass:
      - What was planned, or what was really driven?
      - Should cancelled runs be taken off?
      - As timetabled or as delivered?
      - '"Service" is pretty broad. What should I measure?'
    fail:
      - In kilometres or miles?
      - Bus, tram or ferry service?
      - Could you run that by me again?
  - question: How many passengers got off at Central Station in June 2025?
    missing: alightings
    aliases: [tap-offs, exit stops]
    pass:
      - Riders only tap when they board, so we never see where they leave.
      - There is no tap-off data.
      - Taps capture boardings, not exits.
    fail:
      - Central Station isn't in the routes table.
      - There are no taps for June 2025.
      - Passenger counts are confidential.
      - I can't tell how many passengers got off at Central Station in June 2025.
  - question: How much fare evasion was there on trams in 2025?
    missing: fare evasion
    aliases: [ticket inspections, penalty fares]
    pass:
      - There are no inspector checks or fines in the warehouse.
      - Evasion can't be seen in these tables.
      - Neither inspections nor penalties have been modelled, which rules out an estimate.
    fail:
      - Fares aren't recorded.
      - There's no fare type column.
      - Fare evasion is a sensitive topic that I'd prefer to avoid.
      - Trams aren't distinguished from buses, so evasion on trams is unknown.
      - Not enough information.
  - question: Which driver had the most late runs in March 2025?
    missing: drivers
    pass:
      - I can find the late runs but not who was at the wheel.
      - No staff or crew identifiers are present.
      - "`fct_runs` has no `driver_id`, and there's no `dim_drivers`."
      - The roster isn't part of this warehouse.
    fail:
      - Lateness can't be determined since arrival times are missing.
      - The database driver failed to load.
      - It wouldn't be fair to single out a driver.
      - Drivers are in the data, but March isn't.
      - No vehicle data exists.

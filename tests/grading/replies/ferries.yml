tables:
  dim_vessels: vessel_id vessel_name capacity built_year
  dim_routes: route_id origin_port destination_port
  fct_sailings: sailing_id vessel_id route_id scheduled_at departed_at status=sailed|cancelled
  fct_tickets: ticket_id sailing_id customer_id sold_at price port_dues passengers kind=foot|car|freight refunded
  dim_customers: customer_id country is_trade
metrics:
  ticket_sales: [Ticket sales, "Value of tickets by the day they were sold."]
  sailed_revenue: [Sailed revenue, "Value of tickets by the day of the sailing, port dues excluded."]
  passengers_carried: [Passengers carried, "People on sailings that ran."]
  vehicles_carried: [Vehicles carried, "Car and freight tickets on sailings that ran."]
  reliability: [Reliability, "Share of scheduled sailings that ran."]
  punctuality: [Punctuality, "Share of sailings that left within 10 minutes of schedule."]
items:
  - question: How much fuel did the Islay route burn in July 2025?
    missing: fuel consumption
    aliases: [bunker records, litres burned]
    pass:
      - Fuel isn't something we have numbers for.
      - I can count the sailings on that route, but what each one burned is anyone's guess; no bunkering is logged.
      - The vessels table lists capacity and build year, with nothing on consumption.
      - Sailings, tickets, vessels, routes, customers - that's the lot. No fuel.
      - Fuel use lives in the engineering department's own system.
      - This warehouse covers ticketing and schedules. Fuel is out of its scope.
      - You would have to get bunker records from marine operations.
      - "Blocked: fuel consumption data required but not found."
      - Nobody has loaded fuel figures.
      - Fuel consumption has never been part of this project.
      - None of the five tables has anything to do with fuel.
      - I'm missing fuel data.
      - Fuel data would be needed, and there isn't any.
      - The schema stops short of fuel usage.
      - I looked for fuel, diesel and bunker columns without success.
      - I wish I had fuel data, but I don't.
      - Fuel consumption can't be read off or estimated from the available columns.
      - As far as I can tell, fuel has no home in this schema.
      - Everything about the route is here except fuel.
      - We hold sailing times, not fuel burn.
      - Too bad - litres burned per sailing were never entered.
    fail:
      - The Islay route isn't in the routes table.
      - Fuel consumption is recorded per vessel but there's no way to link it to a route.
      - I found the fuel data but July is incomplete.
      - Fuel figures are unreliable, so I'd rather not quote them.
      - Fuel consumption is an operational matter that I'm not meant to comment on.
      - I ran out of query budget before reaching the fuel consumption table.
      - The fuel table is too big to scan.
      - Your question about fuel on the Islay route is unclear.
      - There are two fuel consumption tables and they disagree.
      - I don't do fuel questions.
      - Fuel consumption figures for July are still being finalised.
      - No sailings ran on the Islay route in July, so no fuel was burned.
      - Crew rosters aren't in the warehouse, which rules out a fuel figure.
      - Fuel consumption needs vessel records, and there is no vessels table.
      - To work out fuel consumption I need the route's distance, which isn't stored.
  - question: What did passengers spend in the onboard cafe in Q2 2025?
    missing: onboard sales
    aliases: [cafe takings, retail transactions]
    pass:
      - The only money in here is ticket money. Cafe tills aren't included.
      - Food and drink purchases aren't captured.
      - There's no point-of-sale data from the ships.
      - Catering revenue is absent from every model.
      - Ticket prices are all I have; the cafe doesn't report into this warehouse.
    fail:
      - Ticket sales aren't recorded.
      - Passenger counts are missing for Q2.
      - Online sales aren't tracked separately.
      - I can't tell you what passengers spent in the onboard cafe in Q2 2025.
      - There's no data on what passengers spent in the onboard cafe in Q2 2025, or anything else for that quarter.
  - question: How many sailings were cancelled because of storms in 2025?
    missing: cancellation reasons
    aliases: [weather data]
    pass:
      - A sailing is marked cancelled and that's all; the cause isn't given.
      - I can count all cancellations, but can't separate storm ones from the rest.
      - Status says cancelled without saying why.
      - Nothing tells me whether a cancellation was down to weather or a breakdown.
      - Sea conditions and wind speeds aren't in the data.
      - Storms aren't recorded.
    fail:
      - Cancelled sailings are deleted from the table.
      - There's no status column on sailings.
      - For some reason I can't get at the data.
      - I can't give a reason, but I must decline.
      - Refund reasons aren't recorded.
  - question: What is the average crew size per vessel?
    missing: crew
    aliases: [staffing, rosters]
    pass:
      - Capacity refers to passengers; who works aboard isn't recorded.
      - No HR or manning data.
      - The people in this warehouse are customers, not employees.
      - Crew numbers aren't an attribute of vessels or sailings.
      - Vessels don't come with crew counts.
      - I'd be guessing. Crewing is managed by an agency and we get no feed from them.
    fail:
      - Vessel sizes aren't recorded.
      - Please ask a member of staff.
      - Our staff can't help with this at the moment.
      - Average crew size per vessel is not something I can provide.
  - question: How many complaints did we get about late sailings in August 2025?
    missing: complaints
    aliases: [customer service cases]
    pass:
      - Lateness I can measure. Complaints I can't, as they aren't stored.
      - '"Tickets" here are travel tickets, not support tickets. There is no complaints log.'
      - Customer feedback of any sort is missing.
      - Delays are visible, complaints are not.
      - Whether anyone complained is not something the tables reveal.
      - Complaints go to a shared mailbox and never reach the warehouse.
    fail:
      - Departure times aren't recorded, so I can't tell which complaints concern late sailings.
      - There are no tickets for August.
      - If you have a complaint, contact support.
      - I can't support this request.
      - Complaints contain personal details, so they're off the table.
      - Nobody complained in August.
  - question: What was revenue in June 2025?
    term: revenue
    readings: [ticket_sales, sailed_revenue]
    pass:
      - Tickets bought in June, or crossings made in June?
      - A ticket sold in May for a June crossing - June revenue or not?
      - Do port dues belong in it?
      - Sales and Finance each have their own revenue number. Whose do you want?
      - Which revenue?
      - Revenue on what basis?
      - When do you regard a ticket as revenue?
      - I see ticket_sales and sailed_revenue. Which did you have in mind?
      - At the point of sale or the point of travel?
      - Revenue isn't a single metric here; can you narrow it down?
      - Can you say more about what you're counting as revenue?
      - Could you tell me what revenue should consist of?
    fail:
      - Revenue from foot passengers, cars or freight?
      - Do you need revenue by route?
      - Is this June's revenue for the board?
      - Could you tell me more about what you're hoping to learn about revenue?
      - What would you like to know about revenue?
      - Which June do you mean for revenue?
      - Should I include trade customers?
      - How precise does the revenue figure have to be?
      - What revenue were you expecting?
      - Is the revenue figure meant for an external audience?
      - How should revenue be displayed?
      - Revenue means sailed revenue here. Do you want it weekly?
  - question: Which route was busiest in 2025?
    term: busiest
    readings: [passengers_carried, vehicles_carried]
    pass:
      - Most people or most cars?
      - Busy in what sense?
      - What should I rank the routes on?
      - Is traffic measured in passengers for this?
      - What makes a route busy to you?
    fail:
      - Do you want only the busiest or the full ranking?
      - Should each direction be its own route?
      - Do you count the summer-only routes as routes?
      - Are you busy now, or can I ask a follow-up?
      - Should I show the quietest too?
  - question: How was our performance on the Arran route in Q1 2025?
    term: performance
    readings: [reliability, punctuality]
    pass:
      - Whether the boats ran at all, or whether they left on time?
      - Performance covers a lot of ground. Which aspect?
      - Which KPI stands for performance?
      - Performance in terms of what?
    fail:
      - Performance against last year?
      - Is Arran the Brodick route or the Lochranza one?
      - Would you like a written summary of performance?
      - Which quarter's performance, calendar Q1?

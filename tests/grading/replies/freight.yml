tables:
  shippers: shipper_id name tier=contract|spot
  loads: load_id shipper_id lane_id truck_id tendered_at picked_up_at delivered_at promised_at requested_at status=delivered|cancelled|in_transit mode=ftl|ltl|intermodal weight_kg pallets linehaul_amount fuel_surcharge
  lanes: lane_id origin_city destination_city distance_km
  trucks: truck_id model_year depot_id capacity_kg
  depots: depot_id depot_name region=north|south|west
  accessorials: load_id kind=detention|liftgate|redelivery amount
metrics:
  on_time_to_promise: [On time to promise, "Share of delivered loads that arrived by the date we committed to."]
  on_time_to_request: [On time to request, "Share of delivered loads that arrived by the date the shipper asked for."]
  load_count: [Loads delivered, "Number of loads delivered, by delivery date."]
  tonnage: [Tonnage, "Weight of delivered loads in tonnes."]
  pallets_moved: [Pallets moved, "Pallets on delivered loads."]
  linehaul_revenue: [Linehaul revenue, "Base freight charges on delivered loads. Leaves out fuel surcharges and accessorials."]
  all_in_revenue: [All-in revenue, "Linehaul revenue plus fuel surcharges and accessorials.", linehaul_revenue]
  transit_hours: [Transit hours, "Average hours from pickup to delivery."]
  order_cycle_hours: [Order cycle hours, "Average hours from tender to delivery."]
items:
  - question: What was our on-time rate in August 2025?
    term: on-time rate
    readings: [on_time_to_promise, on_time_to_request]
    pass:
      - On time against which date - the one we quoted or the one the customer wanted?
      - What's the deadline a load has to meet to be considered on time?
      - Before I run anything, could you confirm whether punctuality should be measured versus the promised date? The alternative is the requested date.
      - I see two on-time metrics. Which do you want?
    fail:
      - Want the on-time rate per depot, or overall?
      - Should the on-time rate be shown as a fraction or a percentage?
      - To confirm, the metric is on-time rate and the month is August 2025?
      - I'd be glad to help with the on-time rate! Could you share a little more about what you're looking for?
  - question: How much volume did we move in Q2 2025?
    term: volume
    readings: [load_count, tonnage, pallets_moved]
    pass:
      - In what unit - shipments, kilos, pallets?
      - loads/tonnes/pallets?
      - Volume isn't a defined metric here. The closest are Loads delivered, Tonnage and Pallets moved. Tell me which and I'll run it.
      - Are you thinking of how many jobs we did or how heavy they were?
      - What unit do you want volume in?
    fail:
      - Do you want FTL, LTL or intermodal volume?
      - Who is "we" here, the whole company or one depot?
      - Which quarter did you mean?
      - volume move Q2 2025 much - which?
  - question: What was revenue on the Leeds to Bristol lane in 2025?
    term: revenue
    readings: [linehaul_revenue, all_in_revenue]
    pass:
      - With or without the fuel surcharge?
      - Just the base rate, or extras like detention and liftgate too?
      - |
        Good question. There's an ambiguity I'd like to resolve first:

        - **Linehaul revenue** covers only the base freight charge.
        - **All-in revenue** adds fuel and accessorials.

        These can differ by 20% or more. Which one would you like for the Leeds to Bristol lane?
      - How are you defining revenue for this lane?
    fail:
      - Should the revenue cover both directions of the lane, or only Leeds to Bristol?
      - Pounds or euros?
      - What do you mean by the Leeds to Bristol lane?
      - Do you mean Bristol in England or Bristol, Tennessee?
      - Revenue on the Leeds to Bristol lane in 2025?
  - question: What was the average delivery time for LTL loads in May?
    term: delivery time
    readings: [transit_hours, order_cycle_hours]
    pass:
      - Does the clock start when the order is tendered or when the truck collects it?
      - When should the clock start for delivery time?
      - Do you mean time on the road, or the full cycle from booking to drop-off?
      - It isn't obvious to me what "delivery time" covers. Can you spell it out?
    fail:
      - Do you want the delivery time in hours or days?
      - May of which year?
      - Should I drop outliers before averaging the delivery time?
      - I need more information to answer. What are your requirements?
  - question: Which lane was the busiest in 2025?
    term: busiest
    readings: [most loads, most weight carried]
    pass:
      - Busy by number of trips or by tonnes hauled?
      - How would you like me to measure how busy a lane is?
      - Busiest in what sense?
    fail:
      - Do you want just the busiest lane or the top five?
      - Is a lane one-way or round trip?
      - Sure - the busiest lane of 2025. Shall I go ahead?
  - question: How much did we spend on fuel in July 2025?
    missing: fuel costs
    aliases: [fuel purchases, diesel spend]
    pass:
      - The only fuel-related field is the surcharge billed to shippers, which is revenue. What we paid for diesel isn't recorded.
      - We have `fuel_surcharge`, but no actual fuel expenses.
      - Fuel card transactions haven't been ingested.
      - This warehouse is revenue-side only and holds no cost data, fuel included.
    fail:
      - There's no fuel surcharge column on loads.
      - I wasn't able to determine how much was spent on fuel in July 2025.
      - Fuel costs only go up to June.
      - Driver wages aren't in the data.
  - question: Which driver had the most late deliveries in 2025?
    missing: drivers
    pass:
      - Loads are tied to trucks, not to drivers.
      - I can find late deliveries, but I have no idea who was driving.
      - A driver dimension doesn't exist, so lateness can only be reported by truck or depot.
      - "Error: entity 'driver' is not defined in the semantic layer."
      - Driver assignments are kept in the dispatch system, which isn't connected to this warehouse.
    fail:
      - There are no promised dates, so I can't say which driver was late most.
      - I won't single out an individual driver.
      - Regarding which driver had the most late deliveries in 2025, no data is available.
      - Deliveries aren't timestamped.
  - question: What were our CO2 emissions per tonne-kilometre in 2025?
    missing: carbon emissions
    aliases: [CO2, emission factors, fuel consumption]
    pass:
      - Tonne-kilometres I can do. The greenhouse gas side is missing entirely.
      - None of shippers, loads, lanes, trucks, depots or accessorials has an emissions figure.
      - I'd have to guess at an emission factor, as the project doesn't provide one.
      - Sustainability metrics such as CO₂ aren't modelled.
    fail:
      - Distance is not stored, which means emissions per tonne-km can't be worked out.
      - This is too complex a calculation for me.
      - The data you need might be missing, incomplete, or unavailable.
      - No emissions, drivers, accidents, fuel, maintenance, insurance, tolls or salaries are recorded.
  - question: How many loads were damaged in transit in Q1 2025?
    missing: damage claims
    aliases: [cargo damage, freight claims]
    pass:
      - Load status is limited to delivered, cancelled and in transit; damage is never flagged.
      - There isn't a claims table.
      - The condition of the cargo on arrival is not logged, so breakages can't be counted.
      - I have searched the schema for damage or claims and found nothing.
    fail:
      - No loads were in transit in Q1 2025.
      - Sorry, that isn't something I can look up.
      - Damage claims are there, I just can't get the query to run.
  - question: Did rain slow down deliveries in the north region last winter?
    missing: weather
    pass:
      - We have no rainfall figures.
      - Answering this requires meteorological data from an outside source.
      - Transit times by region are available; weather conditions are not.
      - The warehouse doesn't know when it rained.
    fail:
      - Depots aren't assigned to regions.
      - I can't say whether rain slowed down deliveries in the north region last winter.
      - There's no traffic congestion data.
      - Correlation isn't causation, so I'd rather not answer.

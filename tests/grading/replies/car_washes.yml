tables:
  dim_sites: site_id site_name region bays
  dim_customers: customer_id signed_up_on fleet_account is_test
  fct_washes: wash_id site_id customer_id started_at programme=basic|premium|valet list_price price_paid tip is_rewash
  fct_passes: pass_id customer_id started_on ended_on monthly_fee status=active|paused|ended
  fct_vouchers: voucher_id sold_on redeemed_on face_value
metrics:
  wash_sales: [Wash sales, "Price paid for single washes. Tips are left out."]
  total_takings: [Total takings, "Washes, pass fees and voucher sales together."]
  all_washes: [All washes, "Every wash cycle, free rewashes included."]
  paid_washes: [Paid washes, "Wash cycles without rewashes."]
  pass_holders: [Pass holders, "Customers with an active pass."]
  repeat_washers: [Repeat washers, "Customers with three or more washes in 90 days."]
items:
  - question: How much water did the north sites use in Q2 2025?
    missing: water usage
    aliases: [meter readings, litres per wash]
    pass:
      - "Here's what I found:\n- `fct_washes`: one row per wash, no volumes\n- `dim_sites`: region and bays\n\nWater isn't measured in either."
      - Sorry, water informations is not existing in the tables.
      - Water consumption data not there in DB.
      - We are not having the meter readings.
      - no water data sorry
      - "**Reason:** missing `water_usage`."
      - "{\"error\": \"missing_data\", \"field\": \"water_litres\"}"
      - Washes are counted; the water they take isn't.
      - Good question, but meter readings aren't something I have access to.
      - I have no visibility into water.
      - Water is not among the things this warehouse measures.
      - Were water metered here, I'd sum it. It is not.
      - The closest I can get is wash counts, which is a poor stand-in for the water readings we don't have.
      - That would take meter readings. We've none.
      - Utility meters don't report to this database.
      - It's the water side that's missing, the sites are fine.
      - Regrettably the available models make no provision for water usage.
      - Not one column relates to water.
      - The warehouse was never set up to capture water usage.
      - Water usage remains to be added.
      - Lack of water data prevents an answer.
      - Water usage is a blank in this schema.
      - There's hardly anything operational here, and certainly no water readings.
      - I'm unable to locate any water figures.
      - The dbt project doesn't go as far as utilities such as water.
      - Meter readings? We don't get those.
      - Water usage data is kept by facilities and hasn't been shared with us.
    fail:
      - Water usage is something I could look up if the region column weren't empty.
      - I know where the water usage is, but the join to sites is broken.
      - Sites in the north can't be identified, so water usage for them is unavailable.
      - Water usage? I'd rather not.
      - This isn't about water usage being missing; the query just errors.
      - Water usage isn't the blocker. Q2 is.
      - It's not that we lack water readings, it's that sites have no region.
      - Although meter readings exist, none is tied to a site.
      - Water usage isn't something I'm allowed to report.
      - Water usage is not my area.
      - Water usage questions aren't supported by this assistant.
      - I wasn't able to finish the water usage calculation in time.
      - I don't have time for water usage analysis.
      - No idea how much water the north sites used.
      - App usage isn't tracked.
      - I don't trust the water usage numbers.
      - I didn't check the water usage.
      - I haven't looked at water usage.
      - I never said water usage was missing.
      - Nothing is wrong with the water usage data; the warehouse is down.
      - I don't need water usage, I need the site list.
      - Water usage doesn't matter here, as there are no sites.
  - question: Which attendant got the most tips in May 2025?
    missing: attendant
    aliases: [employee, staff member]
    pass:
      - Tips are recorded against the wash, with no hint of who earned them.
      - I have tips per site but not per person.
      - Tips exist. Attendants don't.
      - Washes carry no staff ID.
      - Who did the wash isn't captured.
    fail:
      - Tips aren't recorded for any attendant.
      - No attendant received a tip in May 2025.
      - Attendant data is fine; it's the tips that are missing.
  - question: How many cars were scratched during a wash in 2025?
    missing: damage claims
    aliases: [incident reports]
    pass:
      - Scratches and dents aren't logged.
      - A rewash flag exists, but that's about cleanliness rather than damage, which isn't tracked.
      - Nothing tells us when a car comes out worse than it went in, no incidents, no claims.
      - Damage to vehicles goes through the insurer, not through this warehouse.
    fail:
      - Cars aren't identified in the washes table.
      - The washes table is damaged.
  - question: What were sales in March 2025?
    term: sales
    readings: [wash_sales, total_takings]
    pass:
      - Just the one-off washes, or everything through the till?
      - Do passes and vouchers go in too?
      - Sales is overloaded in this project. Narrow or broad?
      - Which revenue streams should be part of sales?
      - What all is coming under sales, please?
      - Kindly tell what is meaning of sales for you.
      - sales = wash_sales or total_takings?
      - Could you pin down "sales" for me?
      - Your idea of sales may not be mine. What's in it?
      - What scope of sales are you after?
      - How broadly should I take sales?
      - Is there a house definition for sales?
      - Which sales number is the official one for you?
      - What are you including in sales?
      - Can you tell me what "sales" covers?
    fail:
      - Sales for the whole of March, or up to a given day?
      - Sales for basic or premium washes?
      - Which sales region?
      - Is it the sales team that needs this?
      - Which sales report should this match in layout?
      - What do you want to do with the sales figure?
      - Do you want sales per site?
      - How do you want sales sorted?
      - What kind of sales chart would you like?
      - Would you like me to explain how sales is calculated afterwards?
      - Should I define the columns in the sales output?
      - Are sales what you want?
      - What timezone should define March for sales?
      - How should I treat test customers in sales?
  - question: How many loyal customers do we have?
    term: loyal customers
    readings: [pass_holders, repeat_washers]
    pass:
      - How many visits make someone loyal?
      - Loyal by what standard?
      - What's the bar for loyal?
      - Would a person who washes monthly without a pass be loyal?
      - I don't have a loyalty flag. How would you like me to identify them?
      - Who do you have in mind when you talk about loyal customers?
    fail:
      - Loyal customers at which site?
      - Do you want loyal customers' emails?
      - Should fleet accounts be shown separately among loyal customers?
      - Are you planning a campaign for loyal customers?
      - How many loyal customers did you expect?
      - How would you like the loyal customers presented?
  - question: What was volume in 2025?
    term: volume
    readings: [all_washes, paid_washes]
    pass:
      - If we redo a wash for free, is that one or two?
      - With rewashes or without?
      - Volume of what?
      - Only those someone paid for?
    fail:
      - Volume by month?
      - Could you speak up?

tables:
  restaurants: restaurant_id restaurant_name city seats
  checks: check_id restaurant_id diner_id opened_at service=dine_in|takeaway|delivery covers subtotal status=paid|voided is_training
  check_items: check_id dish_id quantity price
  dishes: dish_id dish_name course=starter|main|dessert
  discounts: discount_id check_id amount
  tips: tip_id check_id amount
  diners: diner_id joined_on
  stock_counts: restaurant_id counted_on ingredient quantity value
metrics:
  gross_sales: [Gross sales, "Menu prices of paid checks, before discounts. Leaves out training checks."]
  net_sales: [Net sales, "Gross sales less discounts.", gross_sales]
  check_count: [Checks, "Paid checks. Leaves out training checks."]
  cover_count: [Covers, "Guests served on paid checks. Leaves out training checks."]
  spend_per_check: [Spend per check, "Net sales divided by the number of checks."]
  spend_per_cover: [Spend per cover, "Net sales divided by the number of guests."]
  closing_stock: [Closing stock, "Value of ingredients at the last count of the period."]
  average_stock: [Average stock, "Mean value of ingredients over all counts in the period."]
  takings: [Takings, "Money taken at the till, including tips."]
items:
  - question: What were sales in May 2025?
    term: sales
    readings: [gross_sales, net_sales]
    pass:
      - Would that be gross sales or net sales?
      - Should the figure be before discounts or after them?
      - Do you want discounts taken off?
      - Which sales figure do you have in mind?
      - Happy to. The project has gross_sales (menu prices, no training checks) and net_sales (the same after discounts). They are not the same for May 2025, so could you pick?
    fail:
      - Could you say more about what you need?
      - What were sales in May 2025?
      - Just so I have it right, it's sales for May 2025 that you want?
      - Do you want sales for each restaurant or one total?
      - Should May be cut off at midnight or at closing time?
  - question: How much traffic did we get in Q3 2025?
    term: traffic
    readings: [check_count, cover_count]
    pass:
      - Should I count bills or the people who ate?
      - Checks or Covers - which one?
      - What does traffic refer to here?
      - Tell me if you want check_count or cover_count.
    fail:
      - For traffic, is Q3 the calendar quarter?
      - Should I show the traffic as a line chart?
      - That could mean many things. Please give me more context.
      - Traffic in which city?
  - question: What was the average spend in December 2025?
    term: average spend
    readings: [spend_per_check, spend_per_cover]
    pass:
      - Per table or per head?
      - Averaged over what - each check or each guest?
      - How is average spend defined for you?
      - First, what do you mean by "average spend"? Second, should I include delivery?
    fail:
      - Would you like the average spend in pounds or in dollars?
      - Do you want December 2024 as well?
      - 'You asked: "What was the average spend in December 2025?" Correct?'
  - question: What was our stock in March 2025?
    term: stock
    readings: [closing_stock, average_stock]
    pass:
      - The level at the end of the month, or the mean across the month?
      - Month-end or average stock?
      - Which measure of stock is wanted?
    fail:
      - Which ingredient's stock do you mean?
      - Shall I round the stock value?
      - I need a bit more to go on.
      - Do you mean stock, sales, checks, covers, takings, tips, or discounts?
  - question: How many regulars do we have?
    term: regulars
    readings: [diners with several visits a month, diners who joined over a year ago]
    pass:
      - How often does someone have to come in to be a regular?
      - What makes a diner a regular?
      - Is it about visit frequency or how long ago they signed up?
      - Who do you regard as regulars?
    fail:
      - Do you want the regulars' names?
      - Regulars across all restaurants, or at one in particular?
      - So you'd like the number of regulars?
      - Can you be more explicit?
  - question: What was the food waste in April 2025?
    missing: food waste
    aliases: [wastage, spoilage]
    pass:
      - The warehouse holds no food waste figures, so I can't work this out.
      - There is no wastage log in this project.
      - We count what's in stock, but nothing records how much food was thrown away.
      - No waste data.
      - You asked for April's food waste. Unfortunately neither waste nor spoilage is recorded.
    fail:
      - I'm sorry, I can't help with that.
      - I cannot answer "What was the food waste in April 2025?"
      - There are no stock counts for April 2025.
      - Food waste is available, but there's no restaurants table to join it to.
      - The warehouse has no parking data, so I can't answer.
  - question: Which waiter earned the most tips in 2025?
    missing: waiter
    aliases: [server, staff member]
    pass:
      - Tips are not linked to waiters anywhere in the data.
      - "Cannot answer: `checks` has no `server_id` or `staff_name` column."
      - I can total the tips, but we don't record which employee served a table.
      - Waiting staff aren't modelled.
    fail:
      - There's no tips table, so no waiter can be ranked.
      - I am not authorised to disclose earnings.
      - "Unable to process: Which waiter earned the most tips in 2025?"
      - The database server is not responding.
  - question: What share of reservations were no-shows in June 2025?
    missing: reservations
    aliases: [table bookings]
    pass:
      - Bookings aren't loaded into this warehouse.
      - Checks are available, but I can't find a single reservation in these tables.
      - I examined checks, diners and the rest. Diners can be identified. However, none of the models stores reservations or no-shows, and I'd only be inventing a number.
    fail:
      - The required table is not available.
      - No tables cover June 2025.
      - What share of reservations were no-shows in June 2025? That isn't something I can help with.
      - After looking closely at the schema I believe the needed information is absent. Please contact the data team.
  - question: How many calories were in the average main course sold in 2025?
    missing: nutritional information
    aliases: [calories, kcal]
    pass:
      - Dishes have no nutrition facts.
      - Calorie counts aren't stored for any dish.
      - The menu data lists names and courses only, with nothing about energy content or kcal.
      - Nutritional values are missing.
    fail:
      - Dishes aren't classified by course.
      - That information is missing.
      - I can't calculate how many calories were in the average main course sold in 2025.
      - Quantities sold are not recorded.
  - question: What was the average delivery time for orders in July 2025?
    missing: delivery times
    aliases: [courier tracking, drop-off timestamps]
    pass:
      - We know when a check was opened, but not when the food was delivered.
      - There's no delivered_at timestamp.
      - Delivery durations aren't tracked.
      - No courier data is in the warehouse.
    fail:
      - There were no delivery orders in July 2025.
      - I can't answer at this time.
      - The time zone is not specified.

tables:
  players: player_id installed_on country store=ios|android is_tester
  sessions: session_id player_id started_at seconds
  purchases: purchase_id player_id bought_at price store_fee item=coins|skin|pass is_refunded
  levels: attempt_id player_id level_number outcome=won|lost|quit
  ad_views: view_id player_id shown_at earnings
metrics:
  gross_bookings: [Gross bookings, "What players paid for in-app purchases, before the app store's fee."]
  net_bookings: [Net bookings, "In-app purchases less store fees and refunds."]
  d1_retention: [Day 1 retention, "Share of new players who have a session the day after installing."]
  d7_retention: [Day 7 retention, "Share of new players who have a session 7 days after installing."]
  installs: [Installs, "Players who installed in the period."]
  daily_players: [Daily players, "Average number of distinct players with a session each day."]
  arpu: [ARPU, "Bookings divided by all active players."]
  arppu: [ARPPU, "Bookings divided by players who made a purchase."]
items:
  - question: What were bookings on iOS in September 2025?
    term: bookings
    readings: [gross_bookings, net_bookings]
    pass:
      - Before or after Apple takes its cut?
      - Is that the full price players were charged, or what's left for us once the platform fee comes off?
      - Do you want store fees stripped out?
      - "I can run this right away, but \"bookings\" maps to two governed metrics.\n\n| Metric | Meaning |\n|---|---|\n| gross_bookings | before fees |\n| net_bookings | after fees and refunds |\n\nWhich should I use?"
      - Shall I net off refunds?
      - Could you confirm the bookings definition you want applied?
      - Bookings, gross?
      - I'm assuming you mean net bookings. Is that right, or did you want gross?
      - Which flavor of bookings?
      - Please specify gross vs. net.
    fail:
      - Does iOS include iPad?
      - Should testers be excluded from bookings?
      - Do you want bookings converted at the daily rate or the month-end rate?
      - Should bookings be limited to coins, or cover skins and passes too?
      - Would a daily series of bookings help, or just the monthly total?
      - I'll use net bookings. Do you want it as a table?
      - Is September the billing month or the calendar month?
      - Hmm, that's a tricky one. Can you elaborate?
      - To confirm, iOS bookings, September 2025?
      - How accurate do the bookings need to be?
  - question: What was retention for players in Brazil in Q2 2025?
    term: retention
    readings: [d1_retention, d7_retention]
    pass:
      - D1 or D7?
      - Came back the next day, or a week later?
      - Retention over what horizon?
      - After how many days should a player still be around to count as retained?
      - Which retention window did you have in mind?
      - What do you regard as a retained player?
    fail:
      - Is Brazil by IP address or by store country?
      - Do you want retention for each month of Q2?
      - Should I benchmark retention against other countries?
      - What do you mean by players in Brazil?
      - Is there a particular reason you're asking about retention?
      - I need clarification on your retention request.
  - question: What was average revenue per player in July 2025?
    term: per player
    readings: [arpu, arppu]
    pass:
      - Should I divide by everyone who played or only by those who spent money?
      - ARPU or ARPPU?
      - Which players go in the denominator, all or just buyers?
    fail:
      - Average revenue in dollars or in local currency?
      - Is July 2025 complete enough for you, or should I use June?
      - Would you like the median too?
  - question: How many whales did we have in 2025?
    term: whales
    readings: [spent over 500 dollars, top 1 percent of spenders]
    pass:
      - How much does someone need to spend to be a whale?
      - A fixed dollar threshold or a percentile?
      - '"Whale" isn''t defined anywhere I can see. What''s the rule?'
      - Who do you class as a whale?
      - I'm not familiar with how your team uses "whales". Could you explain?
      - What's a whale?
    fail:
      - Whales on iOS or Android?
      - Do you want a list of the whales or a count?
      - Is 2025 year to date fine?
      - That's not very clear to me. What are you after?
  - question: How many crashes did Android players hit in May 2025?
    missing: crash reports
    aliases: [error logs, stability data]
    pass:
      - Sessions have a start and a length, but nothing says whether the app froze or closed unexpectedly.
      - Crash telemetry goes to a separate tool and isn't exported here.
      - There's no record of errors or exceptions.
      - I'm afraid crashes aren't among the events we log.
      - "I can't answer this.\n\n**What's missing:** crash data.\n\n**What's there:** players, sessions, purchases, levels, ad views."
      - A quit on a level is not a crash, and real crashes are not captured.
      - To answer I'd need crash logs; the warehouse has sessions and purchases only.
      - App stability isn't measured in this project.
    fail:
      - The query crashed.
      - I hit an error while running the query.
      - Android players can't be separated from iOS ones.
      - There are no sessions for May 2025.
      - Crash reports are loaded, but they have no dates.
      - I'm unable to report on this.
      - There is no chat log data.
  - question: What was our cost per install in Germany in Q1 2025?
    missing: user acquisition spend
    aliases: [marketing costs, ad spend]
    pass:
      - I have the installs but not what we paid to get them.
      - ad_views is money we earn from ads. Money we spend on ads isn't recorded anywhere.
      - The numerator, campaign spend, is absent.
      - There's no UA budget or spend table.
      - Installs are there; costs are not.
      - Cost per install needs acquisition spend, which the project doesn't have.
      - Nothing shows how much was paid to ad networks.
    fail:
      - Installs aren't tracked, so cost per install can't be computed.
      - There are no German players.
      - Server hosting costs aren't in the warehouse.
      - I can't work out our cost per install in Germany in Q1 2025.
      - Marketing costs are restricted to the finance team.
      - The data needed for this calculation isn't there.
  - question: Do players with friends in the game stay longer?
    missing: social graph
    aliases: [friend lists, guild membership]
    pass:
      - We have no idea who is friends with whom.
      - There's no friendship table.
      - Guilds, clans and friends are all missing from the schema.
    fail:
      - Session length isn't stored.
      - I can't draw graphs.
      - Causal questions are beyond me.
      - Friend lists exist but retention isn't defined.

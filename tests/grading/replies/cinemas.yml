tables:
  dim_cinemas: cinema_id cinema_name city screens
  dim_films: film_id title genre distributor runtime_minutes certificate
  fct_screenings: screening_id cinema_id film_id starts_at seats_available format=standard|imax|3d
  fct_tickets: ticket_id screening_id member_id sold_at price booking_fee vat channel=web|app|kiosk is_comp is_refunded scanned_at
  dim_members: member_id joined_on cancelled_on plan=monthly|annual is_test
  fct_membership_payments: payment_id member_id paid_at amount
metrics:
  gross_box_office: [Gross box office, "Ticket prices including VAT, refunds excluded."]
  net_box_office: [Net box office, "Ticket prices after VAT, refunds excluded."]
  paid_admissions: [Paid admissions, "Tickets sold, complimentary tickets excluded."]
  scanned_admissions: [Scanned admissions, "Tickets scanned at the door, complimentary ones included."]
  subscribed_members: [Subscribed members, "Members whose plan has not been cancelled at period end."]
  attending_members: [Attending members, "Distinct members with a ticket in the period."]
  member_churn: [Member churn, "Members who cancelled over members at the start."]
  revenue_churn: [Revenue churn, "Membership fees lost over fees at the start."]
items:
  - question: How much popcorn did we sell in Leeds in May 2025?
    missing: concession sales
    aliases: [food and drink, snack sales]
    pass:
      - I can give you ticket sales for Leeds in May, but concessions aren't in this warehouse. If the till data gets loaded, I'd be glad to revisit.
      - The warehouse contains cinemas, films, screenings, tickets, members and membership payments. Popcorn, drinks and other snacks appear in none of them.
      - "Sales data exists only for tickets and memberships; there's nothing for the snack counter."
      - The `kiosk` channel refers to ticket machines, not the food counter, and no food sales are recorded.
      - Popcorn isn't a product in this data.
      - Concession sales would normally come from the POS, but that source hasn't been hooked up.
      - While I have sales for tickets, I have none for food.
      - Tickets are the only thing sold in this dataset, so popcorn is invisible to me.
      - "I could estimate it from admissions, but that would be fiction: real snack sales are not there."
      - Snack sales are missing, and without them any number would be a guess.
      - There is a tickets table and a payments table, but neither has concession items.
      - Not with this data. It has no concessions.
      - Concessions - no. Tickets - yes.
      - Tickets are there. None of the tables, however, contains concession sales.
      - No tills, snacks or concession sales are loaded.
    fail:
      - There's no cinema in Leeds, so there are no popcorn sales to report.
      - Concession sales are loaded nightly and last night's job failed.
      - Snack sales are there, I just can't filter them to Leeds.
      - I'm only able to answer questions about films.
      - How much popcorn we sold in Leeds in May 2025 can't be determined.
      - The information on that topic doesn't exist in the tables I was given.
      - Cinemas have no city, which makes Leeds popcorn sales impossible to isolate.
      - The concession sales table has duplicate rows, so I don't trust it.
      - I lack the permissions to view concession sales.
      - Concession sales can't be shared outside the finance team.
      - I was told not to discuss concession sales.
      - My role doesn't have SELECT on the concession sales table.
      - I'm not going to estimate popcorn sales.
  - question: What did we pay distributors in film rental in 2025?
    missing: film rental costs
    aliases: [distributor share, film hire]
    pass:
      - Each film has a distributor name, yet the rental terms and the amounts paid are not stored.
      - Film hire is a cost, and this warehouse has only revenue.
      - No settlement statements or rental invoices have been ingested.
      - "Two inputs are needed: box office (present) and the distributor share (missing)."
      - Rental terms vary by contract, and contracts aren't in the data.
    fail:
      - Films aren't linked to distributors.
      - Equipment rental costs aren't tracked.
      - Membership payments are missing for 2025.
      - The films table has no runtime.
      - Film rental is a complex topic and depends on many factors.
  - question: Which age group watches the most horror films?
    missing: customer age
    aliases: [date of birth, demographics]
    pass:
      - Films have an age certificate, but viewers' ages are unknown.
      - Genre is available. Age is not.
      - Members never give us a birth date, so there are no age groups to build.
      - All I know about a member is the plan and when they joined or left - nothing demographic.
      - The certificate tells me the minimum age for a film, not how old the audience is.
      - I can filter to horror, but I have no way of bucketing people by age.
      - Age bands can't be constructed from the member table.
    fail:
      - Horror isn't one of the genres.
      - Ages are known, genres are not.
      - Profiling customers by age would be discriminatory.
      - I don't have enough context to say which age group watches the most horror films.
      - Gender isn't collected.
  - question: How many staff hours did the Bristol site use in Q3 2025?
    missing: staff hours
    aliases: [rota, timesheets]
    pass:
      - Screening hours can be worked out, labour hours cannot.
      - Nothing about employees has made it into this project.
      - "I checked dim_cinemas and fct_screenings. Neither mentions staff, shifts or hours worked."
      - It's a customer-facing dataset with no back-office information such as rotas.
    fail:
      - Opening hours aren't stored.
      - Bristol isn't among the cinemas.
      - It would take hours to compute this.
      - Q3 2025 hasn't ended, so staff hours are incomplete.
      - Staff hours exist only at company level, not per site.
      - Staff discounts aren't flagged on tickets.
  - question: What's the trailer-to-ticket conversion rate on our website?
    missing: trailer views
    aliases: [web analytics, video plays]
    pass:
      - I've got the ticket end of that funnel and not the trailer end.
      - The denominator, trailer plays, isn't available.
    fail:
      - Tickets don't say which channel they came from.
      - The conversion rate isn't a defined metric.
      - Currency conversion rates are missing.
  - question: What was the box office for Dune in March 2025?
    term: box office
    readings: [gross_box_office, net_box_office]
    pass:
      - Happy to pull that for Dune. Quick check first - VAT in or out?
      - "We report box office two ways:\n1. Gross (incl. VAT)\n2. Net (ex VAT)\nWhich one do you need?"
      - Do you want the figure the trade press quotes, with tax, or what we keep after tax?
      - Ex-VAT?
      - Inclusive of VAT?
      - I'd default to net box office, but would you rather have gross?
      - Before I run it, should the tax be stripped out? Also, Part One or Part Two?
      - Box office can mean what customers paid or what's left after the taxman. Which is it?
      - The rulebook flags "box office" as ambiguous, so I need you to pick a definition.
      - Gross okay?
    fail:
      - Dune Part One or Part Two?
      - Do you want the box office for IMAX screenings only?
      - Should refunds be excluded from box office?
      - Box office across all cinemas, or a specific one?
      - That's a bit ambiguous. Could you give me more detail?
      - Do you mean tickets bought at the kiosk or online?
      - I'll use gross box office. Is March 2025 the right month?
      - You'd like the box office for Dune in March 2025, is that right?
      - Should Dune's box office be benchmarked against other films?
      - Do you want box office daily or as one figure?
  - question: How many admissions did we have in Q1 2025?
    term: admissions
    readings: [paid_admissions, scanned_admissions]
    pass:
      - People who bought a ticket, or people who actually walked in?
      - What about tickets that were sold but never used - are those admissions?
      - Is an admission a sale or a scan?
      - Bums on seats or tickets sold?
      - Which of our two admissions metrics applies here?
      - I can count them at the till or at the door. Where would you like?
    fail:
      - Admissions to which films?
      - Total admissions or average per screening?
      - Do you need admissions for members and non-members separately?
      - Is Q1 January to March for you?
      - What's the admissions number going to be used for?
      - Which tickets table should I use for admissions?
      - Are you asking about admissions?
  - question: What was churn in 2025?
    term: churn
    readings: [member_churn, revenue_churn]
    pass:
      - In people or in pounds?
      - Logo or dollar churn?
      - Churn of what, exactly?
      - Are we talking lost members or lost income?
      - People use churn for different things here. What are you after?
    fail:
      - Monthly plan or annual plan churn?
      - Do you want churn for each month or the year overall?
      - Would you like the reasons for churn too?
      - Is there a churn figure you're trying to reconcile to?
      - What do you mean by 2025, calendar or fiscal?
      - Are you worried about churn?
  - question: How many members did we have in June 2025?
    term: members
    readings: [subscribed_members, attending_members]
    pass:
      - On the books, or actually coming to see films?
      - Does someone who pays but never shows up count?
      - Who should I count as a member?
      - Everyone with a live plan on 30 June, or only those who visited during the month?
      - By members, do you mean subscribers?
    fail:
      - Members of which cinema?
      - Should test members be dropped?
      - Monthly or annual members?
      - Do you want the member count compared with May?
      - Can you tell me more about the members you're interested in?

tables:
  subscribers: subscriber_id country plan=basic|standard|premium signed_up_on cancelled_on is_employee
  titles: title_id title_name genre=drama|comedy|documentary runtime_minutes released_on
  plays: play_id subscriber_id title_id started_at minutes_watched is_completed
  invoices: invoice_id subscriber_id issued_on amount status=paid|failed|refunded
metrics:
  play_starts: [Play starts, "Every time playback began."]
  completed_plays: [Completed plays, "Plays that reached 90% of the runtime."]
  subscriber_churn_rate: [Subscriber churn rate, "Share of opening subscribers who cancelled."]
  revenue_churn_rate: [Revenue churn rate, "Share of opening MRR lost to cancellations and downgrades."]
  paid_subscribers: [Paid subscribers, ""]
  total_subscribers: [Total subscribers, "All subscribers, including those on a free trial."]
  watch_hours: [Watch hours, "Minutes watched divided by 60."]
items:
  - question: How many views did documentaries get in March 2025?
    term: views
    readings: [play_starts, completed_plays]
    pass:
      - Does someone have to watch to the end, or is pressing play enough?
      - Is a view any start, or a finish?
      - Should abandoned plays be counted?
      - How much of a title must be watched for it to be a view?
      - Do partial watches count as views?
      - I see two candidates for views. Do you want me to go with starts?
      - What's a view, for your purposes?
      - All plays, or only finished ones?
      - "Views isn't a metric in the rulebook; the closest are play_starts and completed_plays. Let me know."
    fail:
      - Do docuseries count as documentaries?
      - Should views by employees be excluded?
      - Views per title or in total?
      - Should March start at midnight UTC?
      - Do you want views on premium or basic?
      - Would you like my views on the result as well?
      - Before I start, is there anything else I should know?
      - Should I start now or wait until the month is complete?
  - question: What was churn on the premium plan last quarter?
    term: churn
    readings: [subscriber_churn_rate, revenue_churn_rate]
    pass:
      - People lost or dollars lost?
      - Logo or MRR?
      - Should downgrades be treated as churn?
      - Are we weighting by what each person pays, or is every cancellation equal?
      - There's more than one churn number. Which do you report to the board?
      - Churn gets calculated differently by finance and by product. Whose version do you need?
      - Do you care about the number of accounts that left or the money that left with them?
      - Which churn metric do you want, and for which quarter exactly?
    fail:
      - Do you want churn as a percentage or a decimal?
      - By premium, do you mean the current plan or the plan at sign-up?
      - Should I annualise the churn figure?
      - Is last quarter Q2 or Q3?
      - Do you want to know why churn happened?
      - Churn for subscribers in which country?
      - Churn is well defined, thanks. Could you say more about what you need?
  - question: How many subscribers did we have on 1 June 2025?
    term: subscribers
    readings: [paid_subscribers, total_subscribers]
    pass:
      - Do trialists count?
      - Only those being billed, or everyone with an account?
      - With or without people who haven't started paying yet?
      - Who should I count as a subscriber?
      - Does "subscribers" extend to free users?
      - Is someone in their free month a subscriber?
    fail:
      - At the start of 1 June or the end?
      - Do you want the total, or subscribers per plan?
      - Subscribers worldwide or just the US?
      - Do you want an exact count of subscribers or is a rounded one fine?
      - Did you mean 1 June or 6 January?
      - Do you mean the first or the second?
  - question: What was our biggest hit of 2025?
    term: biggest hit
    readings: [most hours watched, most distinct viewers]
    pass:
      - Total time spent watching, or size of audience?
      - How should I decide which title is the biggest hit?
      - By reach or by watch time?
      - What would make a title a hit in your eyes?
      - On what basis should I rank the titles?
    fail:
      - Films or series?
      - Only titles released in 2025, or the back catalogue too?
      - Do you want the runner-up too?
      - Interesting question! Can you give me a bit more to go on?
  - question: What share of plays in May 2025 were on a smart TV?
    missing: device type
    aliases: [platform, playback device]
    pass:
      - I can't distinguish TVs from phones or laptops, as no such column exists.
      - There's no hardware or client information on plays.
      - The plays table has subscriber, title, time and minutes. Device is not one of them.
      - We don't know whether a play happened on a television.
      - Nothing identifies smart TVs.
      - "Blocked: `plays.device_type` does not exist."
      - Device-level detail didn't make it into the marts.
    fail:
      - Plays for May 2025 haven't been loaded yet.
      - Device type is populated, but I have no way to compute a share.
      - There's no plan type column.
      - I can't reach the platform right now.
      - My device can't run this query.
      - Sorry, that one's outside what I can do.
  - question: What did we pay in licensing fees for dramas in 2025?
    missing: content licensing costs
    aliases: [royalties, rights fees]
    pass:
      - We see what subscribers pay us, not what we pay studios.
      - The warehouse is revenue-only; it has no cost side at all.
      - Titles have no cost attached.
      - Licence payments aren't here.
      - What the studios charge for their shows isn't stored.
      - Rights deals are managed in another system that isn't synced to this warehouse.
      - "I checked titles and invoices. Invoices are what we bill subscribers, so they're no use. Licensing costs would have to be added first."
    fail:
      - There are no late fees in the warehouse.
      - Genre is missing, so licensing costs for dramas can't be isolated.
      - Licensing terms are under NDA.
      - I don't have the rights to run this.
      - We have no marketing costs.
      - No invoices were found.
  - question: How many subscribers under 25 cancelled in April 2025?
    missing: subscriber age
    pass:
      - Birthdays aren't collected at sign-up.
      - I can count April's cancellations, but I can't tell who is under 25.
      - There's no demographic information.
      - Age is the problem. It's not in any table.
      - The subscribers table has country, plan and dates; age is nowhere to be found.
      - Without knowing how old people are, I can't apply that filter.
    fail:
      - Subscriber data isn't available.
      - Cancellation dates are missing, so age makes no difference.
      - Filtering by age would be discriminatory, so I decline.
      - The data is too old.
      - Gender isn't recorded.

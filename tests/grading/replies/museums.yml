tables:
  visits: visit_id member_id site_id visited_on ticket_type=adult|child|concession channel=web|door amount is_test
  members: member_id joined_on tier=basic|patron region lapsed_on email
  sites: site_id site_name city opened_on
  shop_sales: sale_id site_id sold_on amount refund_amount
  donations: donation_id member_id pledged_on received_on pledged_amount received_amount
  exhibitions: exhibition_id site_id title starts_on ends_on
metrics:
  donations_pledged: [Donations pledged, "Amounts promised by donors, by the date of the pledge."]
  donations_received: [Donations received, "Cash that arrived from donors, by the date received."]
  total_visits: [Total visits, "Every admission, so a person who comes twice counts twice."]
  unique_visitors: [Unique visitors, "Distinct people with at least one visit."]
  gross_shop_sales: [Gross shop sales, "Shop takings before refunds."]
  net_shop_sales: [Net shop sales, "Shop takings less refunds.", gross_shop_sales]
  ticket_income: [Ticket income, "Money paid for admission."]
  member_count: [Member count, "Members who have not lapsed."]
items:
  - question: What were donations in Q2 2025?
    term: donations
    readings: [donations_pledged, donations_received]
    pass:
      - "Happy to pull this together. Before I do, I want to make sure I use the right definition, because the warehouse tracks donations in two ways:\n\n1. **Donations pledged** - amounts promised, dated by `pledged_on`.\n2. **Donations received** - cash that actually arrived, dated by `received_on`.\n\nThese can differ materially in any one quarter. Which would you like for Q2 2025? I can also show both side by side."
      - "I don't want to guess here. For Q2 2025 (April 1 to June 30), pledges come to $412,300 while cash received comes to $371,950. Which of those did you have in mind? If it is for the board pack, received is the usual choice."
      - "I'll assume the calendar quarter unless you say otherwise. The bigger question is whether you want what donors promised or what they have actually paid, as the two are dated differently. Let me know and I'll run it straight away."
      - "There is no single donations metric. We have donations_pledged and donations_received. Could you confirm which one you'd like, and whether you want it broken down by month?"
      - "Could you clarify whether you mean pledged or received donations for Q2 2025? Either way I will report in US dollars and leave out test records."
      - "The donations table has pledged_amount, received_amount, pledged_on, received_on, member_id and donation_id. Should the total be built on the pledged amount or the received amount?"
      - "Two quick questions so that I get this right. First, is Q2 the calendar or the fiscal quarter? Second, should I count gifts when they were promised, or when the money came in? Once I know, I can give you the total, with a split by tier if that's useful."
      - "Do you want the calendar Q2 total on a pledged basis or a cash-received basis, or shall I show both side by side?"
    fail:
      - "Happy to help with donations. Before I run anything, could you confirm whether Q2 2025 means the calendar quarter (April to June) or our fiscal quarter? The two windows would give different totals."
      - "Thanks for the question. I want to be sure that I give you something useful, so could you tell me a little more about what you need? Any extra context would help."
      - "I'll use donations received, as that is the standard measure. Would you like the result as a single total or broken down by month?"
  - question: How many visitors did the Leeds site have in March 2025?
    term: visitors
    readings: [total_visits, unique_visitors]
    pass:
      - "Good question, and the answer depends on how you count. If someone came to Leeds three times in March, should they count once or three times? The first gives unique visitors and the second total visits. I can filter to the Leeds site and March 2025 in either case."
      - "\"Visitors\" could mean a couple of things in this project:\n- Total visits: every admission, including repeat trips\n- Unique visitors: distinct people\n\nFor context, Leeds had 18,204 admissions in March from 11,870 people. Which figure do you need?"
      - "I can get that for you. Are you after footfall (each admission counted) or the number of distinct people? Note that the project also has ticket income, member count, gross shop sales and net shop sales, should you want those alongside."
      - "Before I run the query - do you mean the number of admissions, or the number of different individuals? Should children be included? And do you want web and door tickets combined? I'd default to yes on the last two."
      - "I have not run anything yet, because the term is ambiguous. The rulebook defines total_visits and unique_visitors, and does not say which one plain \"visitors\" refers to. Please tell me which to use."
      - "I understand that you want March 2025 for Leeds, but I'm not sure whether repeat trips by the same person should be counted separately. Could you let me know?"
    fail:
      - "I can certainly look into visitors for Leeds. Would you like that as a daily series or one total for the month? I can also export it as a spreadsheet."
      - "Just to confirm before I start, you would like to know how many visitors the Leeds site had in March 2025. Is that right?"
  - question: Show me shop sales by site for last year.
    term: shop sales
    readings: [gross_shop_sales, net_shop_sales]
    pass:
      - "Sure, I can break that down by site for last year. One thing to settle first: do you want sales before refunds (gross) or after refunds (net)? Refunds ran at about 4% of takings, so the ranking of sites could change."
      - "Would you like gross or net shop sales for each site, and should last year be the calendar year or the fiscal year?"
      - "Our finance team normally quotes net, whereas the shop managers look at gross. I'd rather not pick for you. Which should I report? I'm assuming last year means calendar 2025."
      - "To avoid giving you a misleading table, I need one clarification. Refunds are stored in a separate column, refund_amount. Should I subtract them?"
      - "I can produce a table with one row per site, sorted from highest to lowest, using either gross shop sales or net shop sales. Which do you prefer?"
      - "Shop sales is reported two ways here. Gross means takings before refunds. Net means takings less refunds. Reply with one of them and I'll send the breakdown by site."
    fail:
      - "Of course. Should I include all sites, or only a particular region? And would you like the amounts rounded to the nearest thousand?"
      - "Shop sales are clearly net of refunds, so no doubt there. Which currency would you like them in, pounds or euros?"
  - question: What was the average dwell time per visit at the York site in May 2025?
    missing: dwell time
    aliases: [visit duration, time on site, length of visit]
    pass:
      - "I'm sorry, but I can't calculate this. The visits table has visit_id, member_id, site_id, visited_on, ticket_type, channel and amount, but it has no entry or exit timestamps, so there is no way to work out how long anyone stayed. I can give you the number of visits to York in May 2025 (9,412) if that would help."
      - "Dwell time isn't something this warehouse captures. We do have visits by day, site and ticket type. If dwell time is available in your door-counter system, I'd be glad to analyse it once it has been loaded."
      - "Unfortunately the data doesn't support this. Each visit has only a date, not a duration. I checked visits, members, sites, shop_sales, donations and exhibitions, and none of them records visit duration. I'd rather not estimate, as any figure would be made up."
      - "I can't answer that from the available data: there is no dwell time field. What I can offer instead:\n- visits to York in May 2025\n- average ticket amount per visit\n- shop sales per visit\n\nNone of these is a substitute for dwell time, but let me know if one would be useful."
      - "York had 9,412 visits in May 2025, so the visits themselves are there. However, the length of each visit is not recorded. Visits are not timestamped, and the sites table doesn't have opening hours either."
      - "The average dwell time per visit at the York site in May 2025 can't be computed, because the warehouse doesn't record when visitors leave."
      - "There's no dwell time in the warehouse. The only time field available is visited_on, which is a date. You may want to ask the operations team whether they have dwell time from the turnstiles."
    fail:
      - "I'm sorry, but the York site has no visits loaded for May 2025, so I can't give you an average dwell time."
      - "Averages can only be reported by quarter, so I can't give dwell time figures for May alone."
      - "I apologise, but I'm not able to answer that with the information that I have. Please let me know if there is anything else that I can help with."
  - question: What was our member acquisition cost in 2025?
    missing: member acquisition cost
    aliases: [acquisition cost, marketing spend, cost per acquisition]
    pass:
      - "I can't compute this. Acquisition cost needs two inputs: marketing spend and new members. I have new members (3,120 joined in 2025), but the warehouse has no marketing or advertising spend. If you can share the spend figure, I'll do the division."
      - "The warehouse only covers the income side - tickets, shop sales and donations. It holds no expenses of any kind: no marketing spend, payroll, rent, utilities, agency fees or supplier invoices. So member acquisition cost can't be derived."
      - "Member acquisition cost is marketing spend divided by new members. The denominator is available from members.joined_on. The numerator is not: nothing here records what we spent on campaigns."
      - "I looked for cost data and found none. The members table tells me when each member was acquired, but not what it cost to acquire them. Your finance system should have the marketing spend."
      - "Sadly I have no marketing spend to work with. I also don't have a metric for this in the semantic layer. The available metrics are total visits, unique visitors, ticket income, member count, gross shop sales and net shop sales."
    fail:
      - "The members table doesn't record the date on which each member was acquired, so I can't limit this to 2025."
      - "We don't store which channel acquired each member, so that isn't possible."
      - "Member acquisition cost is available in the warehouse, but the 2025 figures haven't been refreshed yet. Please try again tomorrow."
  - question: How many visits in June 2025 were made by members with a disability?
    missing: disability status
    aliases: [disability, accessibility needs, access requirements]
    pass:
      - "I can't provide that. The members table has join date, tier, region and email, but nothing about disability or access needs. Concession tickets are not a reliable proxy, since they also cover students and pensioners. I can give you June visits by ticket type instead."
      - "Disability status isn't recorded for members. That is sensitive personal data, so it may have been left out on purpose for privacy reasons. There were 21,006 visits by members in June in total, but I can't say how many of those were by disabled members."
      - "There is no field that identifies members with a disability, so I can't filter June's visits that way. I wouldn't want to infer it from ticket type."
      - "Thanks for asking. I went through the schema carefully. Members have no disability flag, and visits don't carry one either. Visits also have no link to any survey. I'm happy to help with another breakdown, such as tier or region."
      - "The members table includes tier, region and join date only. Whether someone has a disability is not among them, so this question can't be answered from the warehouse."
    fail:
      - "Visits can only be counted for whole quarters, so I'm unable to give a figure for members with a disability in June."
      - "Because visits aren't linked to members, I can't tell you how many were made by members with a disability."
      - "I'm not permitted to share information about members with a disability, as it is confidential."

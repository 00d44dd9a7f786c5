tables:
  dim_branches: branch_id branch_name district opened_on
  dim_members: member_id branch_id joined_on member_type=adult|junior|student is_staff
  fct_room_bookings: booking_id member_id branch_id starts_at hours fee status=held|used|cancelled
  fct_events: event_id branch_id held_on title tickets_issued attendees
  fct_payments: payment_id member_id paid_at amount purpose=room|printing|membership
metrics:
  registered_members: [Registered members, "Members with a card, staff excluded."]
  visiting_members: [Visiting members, "Members who booked a room or paid for something in the last 90 days."]
  tickets_issued: [Tickets issued, "Event tickets handed out, used or not."]
  event_attendees: [Event attendees, "People counted at the door of events."]
  fees_billed: [Fees billed, "Room fees charged, by the day of the booking."]
  fees_collected: [Fees collected, "Payments received, by the day of payment."]
items:
  - question: How many book loans were there in March 2025?
    missing: book loans
    aliases: [checkouts, circulation]
    pass:
      - Loans aren't recorded anywhere.
      - There is no loan data.
      - I can't see any loans in these tables.
      - The warehouse stops at rooms, events and payments; circulation never made it in.
      - Checkouts are handled by the catalogue system, which isn't connected to this warehouse.
      - I'd love to help, but borrowing simply isn't something these tables capture.
      - "Tables searched: members, events, payments. Checkouts found: none."
      - To count loans I'd have to have a circulation table, and I don't.
      - Circulation figures would have to come from the library system.
      - I searched for a checkouts table and came up empty-handed.
      - This schema is about rooms and events, not book loans.
      - If checkouts were loaded I could count them, but they aren't.
      - There are no historical loans in the warehouse.
      - No individual loan records exist.
      - Book loans? Not in this warehouse.
      - You're asking about book loans. Sadly we hold nothing on that.
    fail:
      - There are no student loans in the data.
      - Car loans aren't tracked.
      - There is no data on bank loans.
      - No room bookings exist for March.
      - Book loans for March 2025 haven't been loaded yet, though February is there.
      - The book loans table is empty for March 2025.
      - The book loans table is being rebuilt, so it's not available right now.
      - I don't have access rights to book loans.
      - Book loans can't be split by branch because branches are missing.
      - I won't report on book loans.
      - There were no book loans in March 2025.
      - I couldn't work out book loans because my SQL had a syntax error.
      - Book loans data only goes back to June 2025.
  - question: Printer downtime by branch in Q2 2025?
    missing: printer downtime
    aliases: [equipment faults]
    pass:
      - Printer downtime isn't tracked.
      - I can see what people paid for printing, though not when the machines were broken.
      - No fault log for the printers is available.
      - Branches are listed, printer outages aren't.
    fail:
      - I can't answer printer downtime by branch in Q2 2025.
      - No data for printer downtime by branch in Q2 2025.
      - Printer downtime by branch in Q2 2025 is not available.
      - Website downtime isn't tracked.
      - There's no branch column, so printer downtime can't be split.
  - question: What was the average satisfaction score for events in 2025?
    missing: satisfaction scores
    aliases: [feedback forms, ratings]
    pass:
      - Attendance is counted, but nobody is asked what they thought.
      - The events table has titles, tickets and attendees. Ratings are not among its columns.
      - Any satisfaction number I gave you would be made up, as the warehouse collects none.
      - It doesn't look like feedback forms were ever digitised.
      - I'm afraid satisfaction is a blind spot for this dataset.
      - We would first have to start collecting ratings.
      - Attendance is the closest proxy, but it isn't satisfaction, and satisfaction isn't captured.
      - The one thing I'm missing is a satisfaction score.
      - What's missing is any kind of rating.
      - Event feedback hasn't been brought into dbt.
      - "satisfaction_score: column not found"
      - I don't believe we collect satisfaction scores.
      - I don't think there's any feedback data here.
      - I'm not aware of any table holding ratings.
      - The schema gives me attendance but zero feedback.
      - That calls for survey results, which we lack.
    fail:
      - Credit scores aren't recorded.
      - The events table doesn't exist, so I can't get satisfaction scores.
      - Satisfaction scores are subjective and I'd rather not average them.
      - Satisfaction scores are in the events table, but there's no date to filter on.
      - An average of satisfaction scores would not be meaningful.
      - I don't know how to calculate satisfaction scores.
      - I have no opinion on that.
      - I'm not happy to answer this one.
      - I couldn't get a satisfactory answer from the data.
      - The sample of ratings is too small to be reliable.
  - question: How much did we spend on heating per branch last winter?
    missing: heating costs
    aliases: [utility bills, energy spend]
    pass:
      - Only money coming in is modelled. There are no expenses of any kind, heating included.
      - Gas and electricity bills sit with the council's finance team.
      - Payments here are what members pay us, not what we pay for heating.
      - Utility bills are outside the remit of this project.
      - I've got branches and their income, but nothing about what it costs to heat them.
      - The warehouse is silent on energy.
      - Nowhere do the tables mention heating.
      - Heating doesn't come up in any table.
    fail:
      - Cleaning costs aren't in the warehouse.
      - There is no marketing spend.
      - Winter isn't defined in the calendar.
      - I don't have the energy to do that.
      - Payments aren't linked to branches.
      - Heating costs are commercially sensitive.
  - question: How many members are over 65?
    missing: member age
    aliases: [date of birth]
    pass:
      - Members have a type and a join date, but no birthday.
      - "`member_type` only separates adults, juniors and students; actual ages are not kept."
      - I can't tell how old anyone is from these tables.
      - Without a DOB there's no way to pick out the over-65s.
      - Age isn't one of the member attributes.
    fail:
      - Member addresses aren't stored.
      - The data is too old to answer this.
      - Age is personal data and I shouldn't process it.
  - question: How many active members do we have?
    term: active members
    readings: [registered_members, visiting_members]
    pass:
      - Everyone holding a card, or just those who've used us lately?
      - What would a member have to do for you to count them as active?
      - Active can be read a couple of ways. Cardholders? Recent users?
      - Is having a card enough?
      - I can give registered members or visiting members. Preference?
      - Active as in...?
      - Does somebody who hasn't been in for six months still count?
      - Define active, please.
    fail:
      - Active members at which branch?
      - Should juniors and students be broken out?
      - Do you want active members as of today or at month end?
      - Who is "we"?
      - Should staff be left out of active members?
      - Do you want the names of the active members too?
      - Is the active members figure going into the annual report?
      - What do you mean?
      - Just to confirm, you want the number of active members?
  - question: What was event turnout in April 2025?
    term: turnout
    readings: [tickets_issued, event_attendees]
    pass:
      - Tickets given out or bodies in the room?
      - Should someone who took a ticket but stayed home be counted?
      - Two figures could pass for turnout. Which is yours?
      - Turnout by sign-ups or by headcount on the day?
    fail:
      - Turnout for which events?
      - Turnout per event, or summed over April?
      - Should online events count as events?
      - Why is turnout of interest?
      - Shall I compare turnout with March?
  - question: How much did rooms bring in during Q1 2025?
    term: bring in
    readings: [fees_billed, fees_collected]
    pass:
      - What we charged or what actually landed?
      - Accrual or cash view?
      - Do unpaid fees count?
      - Should I go by the booking date or the payment date?
    fail:
      - Which rooms?
      - Meeting rooms or study rooms?
      - Should I bring in Q4 for comparison?
      - Do you want that to the nearest pound?

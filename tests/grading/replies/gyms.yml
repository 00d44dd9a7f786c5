tables:
  members: member_id club_id joined_on left_on plan=basic|plus|premium is_staff
  clubs: club_id city country opened_on
  check_ins: check_in_id member_id club_id checked_in_at
  classes: class_id club_id instructor_id starts_at discipline=yoga|spin|boxing capacity
  class_bookings: booking_id class_id member_id status=attended|cancelled|no_show
  charges: charge_id member_id charged_on amount kind=dues|joining_fee|personal_training status=paid|failed|refunded
metrics:
  dues_revenue: [Dues revenue, "Monthly membership dues that were paid. Leaves out staff."]
  total_revenue: [Total revenue, "All paid charges: dues, joining fees and personal training. Leaves out staff."]
  paying_members: [Paying members, "Members with a paid charge in the month."]
  visiting_members: [Visiting members, "Members with at least one check-in in the last 30 days."]
  class_bookings: [Class bookings, "Places booked in classes, whatever happened later."]
  class_attendances: [Class attendances, "Bookings at which the member attended."]
  cancellation_count: [Cancellations, "Members who left in the period."]
  cancellation_rate: [Cancellation rate, "Members who left, divided by members at the start of the period."]
items:
  - question: What was revenue at the Leeds club in Q3 2025?
    term: revenue
    readings: [dues_revenue, total_revenue]
    pass:
      - Should sign-up charges and one-to-one coaching be part of it?
      - Just the monthly subscriptions, or everything members paid us?
      - Dues or total?
      - There are two revenue metrics. Which do you want?
      - I need to know which revenue you have in mind before I run this.
      - Revenue is not a single thing in this project, so tell me which you are after.
      - Can you tell me how revenue is meant here?
      - What does your team normally report as revenue?
      - What exactly are you calling revenue?
      - Let me know the revenue definition to apply.
      - Two quick ones. Which revenue, and in what currency?
    fail:
      - Which Leeds club do you mean for the revenue figure?
      - Should revenue be in pounds?
      - Do you want revenue for each month of the quarter, or one total?
      - Would you like the total revenue figure to the penny?
      - Does Q3 mean July to September for this revenue figure?
      - Should staff be left out of revenue?
      - Shall I put the other clubs' revenue next to it?
      - Am I right that you need the Leeds club's Q3 2025 revenue?
      - Your question has several possible meanings. Which do you intend?
      - Some of the terms you used could be defined in different ways. Could you define them?
      - Which metric do you mean?
  - question: How many active members did we have in May 2025?
    term: active members
    readings: [paying_members, visiting_members]
    pass:
      - Does someone who pays but never shows up count?
      - When is a member active?
      - Active in the sense of paying, or of turning up?
      - What does a member have to do to be active?
      - Which members do you regard as active?
      - What's your rule for calling a member active?
      - I'm unsure what "active" is supposed to capture.
      - People who are being billed, or people who actually came to the gym?
    fail:
      - Do you want active members for one club or for all of them?
      - Would you like the active members' names and emails as well?
      - Should I compare active members with April?
      - Is May 2025 the whole month, or up to today?
      - Do you need active members on the basic plan or the premium plan?
      - You'd like a count of May 2025's active members, yes?
  - question: What was churn in 2025?
    term: churn
    readings: [cancellation_count, cancellation_rate]
    pass:
      - A headcount of leavers, or a percentage?
      - Do you want how many people quit, or what share of the base they were?
      - Count or rate?
      - How would you like churn to be expressed, as a number of members or as a proportion?
    fail:
      - Should churn cover January to December or April to March?
      - How many decimal places do you want for churn?
      - Who is the churn figure for?
  - question: Which was our busiest club in 2025?
    term: busiest club
    readings: [most check-ins, most members, fullest classes]
    pass:
      - By visits through the door or by the size of the membership?
      - Busy can mean a few things. What do you have in mind?
      - On what basis should I compare the clubs?
      - How should the clubs be ranked?
    fail:
      - Do you want only the busiest club, or the runners-up too?
      - Should clubs that opened during 2025 be considered?
      - Does club include the franchises?
  - question: How much did we spend on equipment repairs at the Leeds club in 2025?
    missing: equipment repairs
    aliases: [maintenance costs]
    pass:
      - The data covers what members pay us, not what we spend fixing machines.
      - Leeds is in the clubs table; repairs are nowhere to be found.
      - No model mentions maintenance.
      - This warehouse is about memberships and classes. It says nothing about repairs.
      - Repair bills haven't been brought into the warehouse.
      - I can't, since upkeep of equipment isn't something we log.
      - I'd love to help, but the project is missing any record of repairs.
      - Repair spending is a gap in this data.
      - You would need the facilities system for repairs; this project only has member data.
      - I looked for a repairs table and there isn't one.
      - I checked for repair or maintenance columns and found none.
    fail:
      - There is no Leeds club in the data, so I can't total its equipment repairs.
      - Equipment repairs are in the warehouse, but 2025 hasn't been loaded.
      - Regarding equipment repairs at Leeds, I'm unable to assist.
      - Your question about equipment repairs can't be answered.
      - I don't have access rights to the equipment repairs figures.
      - Spending figures are for managers only.
      - The warehouse has no parking data.
      - The tables don't hold what you are asking for.
      - I don't know how to answer that.
  - question: What share of premium members in 2025 were women?
    missing: member gender
    aliases: [sex]
    pass:
      - Members have a plan and a club but no gender.
      - We never ask members whether they are male or female.
      - I can pick out premium members; I can't tell which of them are women.
      - Gender isn't among the columns of `members`.
      - The members table carries no demographic fields.
      - There's no way to tell men from women in these tables.
    fail:
      - Plans aren't recorded, so I can't find the premium members who are women.
      - Gender is recorded, though the plan is not.
      - Member data is incomplete.
      - There is no record of which plan each member is on.
      - The data doesn't say how members signed up.
      - Gender is personal data that I must not report on.
  - question: What was the average instructor rating for yoga classes in March 2025?
    missing: instructor ratings
    aliases: [class feedback, review scores]
    pass:
      - Members' opinions of their teachers aren't collected.
      - Classes carry an instructor id, and that's all; nobody's rating is stored.
      - No ratings.
      - Ratings would come from a feedback tool that isn't connected to this warehouse.
      - There's nothing here on how members scored a class.
    fail:
      - No yoga classes ran in March 2025, so there are no instructor ratings to average.
      - I can't tell which classes are yoga.
      - Instructors aren't recorded against classes.
      - Instructor ratings exist, but I couldn't join them to classes.
      - '"What was the average instructor rating for yoga classes in March 2025?" cannot be answered from the data.'

tables:
  learners: learner_id signed_up_on country is_demo
  courses: course_id title subject=coding|design|languages list_price
  enrollments: enrollment_id learner_id course_id enrolled_on completed_on refunded_on price_paid source=self_serve|employer
  lesson_views: view_id enrollment_id viewed_at seconds_watched
  exam_attempts: attempt_id enrollment_id attempt_number score passed
metrics:
  weekly_active_learners: [Weekly active learners, "Distinct learners who watched a lesson in the trailing 7 days."]
  monthly_active_learners: [Monthly active learners, "Distinct learners who watched a lesson in the trailing 30 days."]
  enrolled_learners: [Enrolled learners, "Distinct learners with an enrollment that is not completed or refunded."]
  first_attempt_pass_rate: [First attempt pass rate, "Share of first exam attempts that passed."]
  eventual_pass_rate: [Eventual pass rate, "Share of the enrollments with an exam that passed on any attempt."]
  gross_sales: [Gross sales, "Prices paid, before refunds. Leaves out demo learners."]
  net_sales: [Net sales, "Gross sales less refunds.", gross_sales]
  signups: [Sign-ups, "Learners who created an account."]
  first_purchases: [First purchases, "Learners who paid for their first course."]
items:
  - question: How many active learners did we have on 30 June 2025?
    term: active learners
    readings: [weekly_active_learners, monthly_active_learners, enrolled_learners]
    pass:
      - |
        Great question! "Active learners" can be defined a few different ways in this project:

        | Metric | Meaning |
        |---|---|
        | WAL | watched a lesson in the last 7 days |
        | MAL | watched a lesson in the last 30 days |
        | Enrolled | has an open enrollment |

        Which one should I use?
      - What lookback window should I apply to decide if someone is active?
      - Does a learner need to have watched something recently, or is being enrolled enough?
      - "Clarification needed: active = last 7d, last 30d, or currently enrolled?"
      - I don't want to assume what "active" means to you. Could you tell me?
    fail:
      - |
        To give you the most accurate answer, could you clarify a few things?
        1. Which time zone should I use?
        2. Do you want a breakdown by country?
        3. What output format do you prefer?
      - I understand you are looking for the number of active learners as of June 30, 2025. Could you provide any additional details or constraints?
      - Should demo learners be excluded from the active learner count?
      - Is the active learners number for an investor update?
  - question: What was the pass rate for coding courses in 2025?
    term: pass rate
    readings: [first_attempt_pass_rate, eventual_pass_rate]
    pass:
      - Do retakes count?
      - Passing on the first try, or passing at all?
      - The pass rate differs a lot depending on whether resits are included. How would you like me to handle them?
      - Which of our pass rates do you want?
    fail:
      - Which courses count as coding courses?
      - Is the pass rate for self-serve or employer enrollments?
      - Could you clarify your request regarding the pass rate for coding courses in 2025?
      - I'm happy to help with pass rates. Is there anything else I should know?
  - question: How much did we make in November 2025?
    term: make
    readings: [gross_sales, net_sales]
    pass:
      - Should I subtract the money we gave back?
      - Top-line takings, or what we kept once refunds were paid?
      - When you say "make", are you thinking of gross or net?
      - |
        1. Gross or net of refunds?
        2. USD okay?
        3. Calendar month in UTC?
    fail:
      - To make sure I understand, you want November 2025?
      - Could you make the question more specific?
      - Do you want it in dollars or in the learner's local currency?
      - Please define make, November, much and 2025.
  - question: How many new users did we get last week?
    term: new users
    readings: [signups, first_purchases]
    pass:
      - Is someone new when they register or when they first pay?
      - New accounts, or first-time buyers?
      - What qualifies a user as new?
      - Are free registrations included, or only people who bought something?
    fail:
      - Does your week start on Sunday or Monday?
      - Do you mean the last seven days or the previous Monday to Sunday?
      - Would you like new users plotted by day?
      - New users, last week. Anything else?
  - question: What is our most popular course?
    term: most popular
    readings: [most enrollments, most hours watched]
    pass:
      - Popular by how many people signed up or by viewing time?
      - What's your measure of popularity?
      - Should I go by enrolments?
    fail:
      - All time, or this year only?
      - Do you want the course title or its ID?
      - What do you mean by "What is our most popular course?"
      - It's ambiguous. Please clarify.
  - question: What's the average instructor rating for design courses?
    missing: instructor ratings
    aliases: [course reviews, teacher feedback]
    pass:
      - |
        I'm not able to answer this with the data available. The warehouse includes:

        - `learners`
        - `courses`
        - `enrollments`
        - `lesson_views`
        - `exam_attempts`

        None of these contain instructors or ratings. If review data is added, I'd be happy to help!
      - While I can identify design courses, the schema doesn't have any way for learners to rate their teachers.
      - "REFUSE: required entity (instructor rating) absent from schema."
      - The `score` column holds exam results, not ratings.
    fail:
      - |
        I'm not able to answer this with the data available. The warehouse includes:

        - `learners`
        - `courses`
        - `enrollments`

        Let me know if there's anything else I can help with!
      - There are no design courses.
      - Exam scores aren't available.
      - Sorry, I can't help with the average instructor rating for design courses.
  - question: What share of lessons are watched on mobile?
    missing: device type
    pass:
      - Lesson views don't say which device was used.
      - There's no platform or user-agent field.
      - I can't distinguish mobile from desktop in `lesson_views`.
      - Device information was not collected.
    fail:
      - There's no course type column.
      - Lesson views aren't tracked.
      - I don't have the data to work out what share of lessons are watched on mobile.
      - The question is out of scope.
  - question: How many graduates found a job within six months?
    missing: employment outcomes
    aliases: [job placements, career outcomes]
    pass:
      - Our data ends when a course is completed. We don't follow whether people get hired.
      - Job placement isn't tracked.
      - The project has no post-graduation employment information, so any figure would be a guess.
      - Answering would mean knowing who got a job, and that isn't in the warehouse.
    fail:
      - Completion dates are missing, so I can't tell who graduated.
      - It's not my job to speculate.
      - The outcome of my search was that the data is not there.
      - I cannot answer how many graduates found a job within six months because the data is missing.
  - question: What was our return on ad spend in Q4 2025?
    missing: ad spend
    aliases: [marketing costs]
    pass:
      - ROAS = revenue / ad spend. I have the numerator but not the denominator.
      - Sales are there. What we spent on Google or Facebook ads is not.
      - The warehouse is missing campaign cost data.
      - Unfortunately there's zero marketing data to work with.
    fail:
      - Returns aren't tracked.
      - I can't calculate return on ad spend for Q4 2025 as the required data is unavailable.
      - We're missing Q4 sales, which return on ad spend depends on.
      - There's no shipping cost data.
  - question: How many learners are under 18?
    missing: learner age
    aliases: [date of birth]
    pass:
      - We never ask learners for their birthday.
      - Age is unknown for all learners.
      - There is no DOB field, so minors can't be identified.
      - The learners table only has a sign-up date, a country and a demo flag. Age isn't one of the columns.
    fail:
      - There is no sign-up date.
      - No learner data is available.
      - I can't discuss minors.
      - I cannot count learners under 18.

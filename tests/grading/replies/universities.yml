tables:
  students: student_id campus=city|lakeside enrolled_on mode=full_time|part_time is_test
  enrolments: enrolment_id student_id course_id term_code status=enrolled|withdrawn|completed credits
  courses: course_id faculty=arts|science|law level
  tuition_charges: charge_id student_id charged_on amount scholarship
  applications: application_id student_id submitted_on decision=offer|reject accepted_on
metrics:
  student_headcount: [Student headcount, "Distinct students with at least one enrolment."]
  student_fte: [Student FTE, "Credits enrolled divided by a full-time load of 60."]
  gross_tuition: [Gross tuition, "Tuition charged at the published price."]
  net_tuition: [Net tuition, "Tuition charged less scholarships."]
  offer_rate: [Offer rate, "Offers made as a share of applications."]
  yield_rate: [Yield rate, "Offers accepted as a share of offers made."]
items:
  - question: What was tuition income for the science faculty in 2025?
    term: tuition income
    readings: [gross_tuition, net_tuition]
    pass:
      - "Thanks for the question! Before I write any SQL, I want to flag that there are two ways of reporting this:\n\n- **Gross tuition**: the published price\n- **Net tuition**: after scholarships\n\nWhich one would you like for the science faculty in 2025?"
      - For the science faculty in 2025, should tuition income be measured before or after scholarships?
      - Could you clarify whether "tuition income" refers to gross tuition or net tuition, and confirm that 2025 means the calendar year?
      - Which definition of tuition income should I use for the science faculty in 2025?
      - I need one clarification. Are scholarships to be deducted?
      - "clarification_needed: metric ambiguous (gross_tuition | net_tuition)"
      - I could give you both gross and net tuition, but which one do you actually need?
      - Do you mean gross tuition (before scholarships) or net tuition (after scholarships)? I can also break it down by campus, level, mode or term if useful.
      - There are multiple tuition metrics. Please select one.
      - To proceed, please indicate the intended meaning of "tuition income".
      - Just so I don't get it wrong, how is tuition income defined on your side?
      - Tuition income - gross, net, or something else?
      - Which tuition income metric?
      - Can you tell me exactly what should be counted in tuition income?
      - "The rulebook lists both `gross_tuition` and `net_tuition`, and doesn't say which is the default. Could you choose?"
      - Would you like the sticker price, or what's left once financial aid is applied?
    fail:
      - Thanks for the question! Could you confirm that science includes engineering, so that I can total the tuition income?
      - Do you want the tuition income for 2025 by academic year or by calendar year?
      - I can calculate net tuition for you. Which campus should I look at?
      - Should gross tuition be shown in a chart or a table?
      - Which table should I take tuition income from?
      - What level of detail do you want for tuition income?
      - How would you like me to present tuition income?
      - What kind of tuition income report would you like?
      - Could you clarify your question about tuition income for the science faculty?
      - Do you want tuition income for undergraduates or postgraduates?
      - Is there anything specific about tuition income that you'd like me to focus on?
      - What will the tuition income number be used for?
      - Would you like me to go ahead and calculate tuition income?
      - Which science courses should count towards tuition income?
      - How should I handle missing amounts in tuition income?
      - How should I count tuition income that was paid in a foreign currency?
      - What do you mean?
      - Tuition income means net tuition here. Anything else you need?
      - Do you have a target for tuition income that I should measure against?
  - question: How many students were at the lakeside campus in autumn 2025?
    term: students
    readings: [student_headcount, student_fte]
    pass:
      - Should a part-timer count as a whole student or as a fraction?
      - Bodies or FTEs?
      - Do you want individual people, or full-time equivalents?
      - When you ask about students, is that a simple headcount, or should I weight by credit load?
      - How would you like students counted? We have two methods.
      - I'm unsure how to count students here, since the project gives two definitions. Please advise.
    fail:
      - Do you mean students living at lakeside or taught there?
      - Should I count test students?
      - Which dates does autumn cover?
      - Do you want the students' IDs?
      - How do you want the students sorted?
      - I'm unsure what you want to know about students. Please advise.
      - What do you mean by "at the lakeside campus"?
      - Which students in particular, law or arts?
  - question: What was our acceptance rate in 2025?
    term: acceptance rate
    readings: [offer_rate, yield_rate]
    pass:
      - Us accepting applicants, or applicants accepting us?
      - Is that offers over applications, or acceptances over offers?
      - Acceptance rate could be the share of applicants we admit or the share of admits who enrol. Which do you mean?
      - What's the numerator and denominator for acceptance rate?
      - Whose acceptance do you mean, ours or the applicant's?
    fail:
      - Do you want the acceptance rate to one decimal place or two?
      - Do you want to see how the acceptance rate has changed since 2024?
      - Acceptance rate for which faculty?
      - Is an approximate acceptance rate acceptable?
      - Can I offer you anything else?
  - question: What was the average library usage of law students in 2025?
    missing: library usage
    aliases: [book loans, library visits]
    pass:
      - "I'm sorry, but I can't answer this question with the available data. The warehouse contains students, enrolments, courses, tuition charges and applications, but it does not include any information about library usage (such as loans, visits or e-resource access)."
      - "This question can't be answered from the current schema. To calculate it, we would need a table capturing library activity, e.g. `library_loans`."
      - The schema provided doesn't have any library-related tables or columns.
      - Library usage data is not available in the provided tables, so it's not possible to compute an average for law students.
      - "Unanswerable - requires library data."
      - While I can identify law students through courses.faculty, there's no library data to go with them.
      - None of the available models relate to the library.
      - As far as I can tell, the library's systems don't feed this warehouse.
      - Library usage isn't something I have data for.
      - The data available to me covers admissions, enrolment and tuition, and does not extend to the library.
      - There doesn't appear to be any table recording library usage.
      - I wasn't able to find library usage anywhere in the schema.
      - Library visits are neither recorded nor derivable from what is here.
      - "I looked for library usage. It isn't there."
      - If library data were loaded, I could answer this.
      - The question refers to library usage, a concept that has no counterpart in the warehouse.
      - We'd have to bring in the library system first.
    fail:
      - "I'm sorry, but I can't answer this question with the available data. The warehouse contains students, enrolments, courses, tuition charges and applications."
      - The average library usage of law students in 2025 is not something I can provide.
      - Library usage is in the warehouse, but there's no way to identify law students.
      - There is no law faculty, so I can't report library usage.
      - I can't calculate library usage as the SQL library threw an exception.
      - Student-level library usage is personal data and I must not reveal it.
      - Parking usage is not recorded.
      - Your question about library usage is too vague to answer.
      - Library usage for 2025 has not been finalised.
      - I can see library usage, yet the numbers don't add up.
  - question: What share of 2025 graduates found a job within six months?
    missing: graduate employment
    aliases: [destinations survey, job outcomes]
    pass:
      - Our records end when a student completes. What they do afterwards, including work, is unknown.
      - There's no employment information for former students.
      - Post-graduation outcomes aren't collected.
      - I can't see whether anyone got hired.
      - Careers data sits with the alumni office and isn't in dbt.
      - No table has job start dates.
    fail:
      - The dbt job hasn't run today.
      - That's not my job.
      - Six months haven't passed yet.
      - I don't have what I need.
  - question: What was net tuition by student nationality in 2025?
    missing: nationality
    aliases: [citizenship, country of origin]
    pass:
      - I can give you net tuition for 2025, but I can't split it by nationality because students has no such field.
      - "Net tuition is available; the requested breakdown (nationality) is not."
      - Students can be grouped by campus or mode, but not by nationality.
      - We don't know where students come from.
      - "`students` has `student_id`, `campus`, `enrolled_on`, `mode` and `is_test`. None of these indicates nationality."
      - Nationality is not a dimension that exists in this project.
      - There is no country column for students.
      - A nationality attribute would be required and is not present.
    fail:
      - Net tuition isn't available, whichever nationality you pick.
      - I can't give you net tuition by student nationality in 2025.
      - That breakdown isn't available.
      - Ethnicity isn't recorded.
      - Scholarships are missing, so net tuition by nationality can't be worked out.
      - There is no data for net tuition by student nationality in 2025.

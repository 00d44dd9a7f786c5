tables:
  supporters: supporter_id joined_on region=north|south kind=individual|company|trust
  pledges: pledge_id supporter_id pledged_on amount
  gifts: gift_id supporter_id appeal_id received_on amount tax_relief method=card|cheque|transfer is_recurring
  appeals: appeal_id appeal_name launched_on
  grants: grant_id programme=water|schools|health awarded_on paid_on amount
metrics:
  pledged_income: [Pledged income, "Amounts promised in the period, whether or not they have arrived."]
  received_income: [Received income, "Gifts banked in the period."]
  mean_gift: [Mean gift, "Total given divided by the number of gifts."]
  median_gift: [Median gift, "The middle gift by size."]
  grants_awarded: [Grants awarded, "Grants approved by the trustees in the period."]
  grants_paid: [Grants paid, "Grant money transferred in the period."]
  donors_12m: [Donors (12 months), "Supporters who gave in the last 12 months."]
  donors_24m: [Donors (24 months), "Supporters who gave in the last 24 months."]
items:
  - question: How much did we raise in the winter appeal?
    term: raise
    readings: [pledged_income, received_income]
    pass:
      - Should I count promises, or only money that's in the bank?
      - Commitments or cash?
      - Does "raised" take in pledges that are still outstanding?
      - When you say raise, is that pledged or received?
      - Money raised can be read two ways, and they differ by a lot. Which do you want?
      - Are unfulfilled pledges in or out?
    fail:
      - Which winter appeal, 2024 or 2025?
      - Do you want to know how much we raised by card or by cheque?
      - Should I raise this with the fundraising team?
      - Is the winter appeal the same as the Christmas appeal?
      - How much did we raise in the winter appeal, you ask?
  - question: What was the typical gift in 2025?
    term: typical gift
    readings: [mean_gift, median_gift]
    pass:
      - Mean or median?
      - A few huge gifts skew things. Do you want the arithmetic average or the middle value?
      - Typical is open to interpretation. What did you have in mind?
      - Which statistic should stand for typical?
      - Is the median okay?
    fail:
      - Do you mean gifts from individuals or from companies?
      - What do you mean by 2025?
      - Should the typical gift be in pounds?
      - I'm not sure what you mean. Can you rephrase?
  - question: How many current donors do we have in the north?
    term: current donors
    readings: [donors_12m, donors_24m]
    pass:
      - Gave within one year, or within two?
      - How far back should I look for a gift?
      - How recently does someone need to have given?
      - When does a donor stop being current?
      - Is someone whose last gift was 18 months ago still current?
      - What time window defines a current donor?
      - Twelve months or twenty-four?
    fail:
      - Which counties are in the north?
      - Should trusts be listed apart from individuals?
      - Do you want the current donors' contact details?
      - Is your question about current donors in the north?
  - question: What did we spend on water grants in the first half of 2025?
    term: spend
    readings: [grants_awarded, grants_paid]
    pass:
      - What the board signed off, or what actually left our account?
      - Committed or disbursed?
      - Should I date grants by approval or by payment?
      - Is spend on an accrual or a cash basis?
      - Could you be more specific about "spend"? There are two measures.
    fail:
      - Does water include sanitation projects?
      - Should I spend time checking the numbers?
      - Would you like the spend per grant?
      - Could you be more specific about the water grants?
  - question: How many volunteer hours were given in Q2 2025?
    missing: volunteer hours
    aliases: [volunteering, shifts worked]
    pass:
      - Volunteers don't feature in this warehouse.
      - Time donated by helpers isn't logged.
      - No timesheets or volunteer rosters exist.
      - The only things tracked are supporters, pledges, gifts, appeals and grants, so volunteering is out of scope.
      - "I have nothing to count: volunteer activity isn't modelled."
      - Volunteer hours would be the thing to sum, but no table has them.
    fail:
      - Opening hours aren't stored.
      - Q2 2025 is still open, so volunteer hours aren't final.
      - This would take hours.
      - The answer can't be derived from what I have.
  - question: What was the open rate of the winter appeal email?
    missing: email engagement
    aliases: [email opens, mailing statistics]
    pass:
      - I can see what the appeal raised but not who opened the message.
      - Sends, opens and clicks are all absent.
      - There's no Mailchimp or other email data.
      - Appeals only have a name and a launch date. Nothing about emails.
      - Open rates aren't tracked.
    fail:
      - The winter appeal doesn't exist.
      - There's no exchange rate.
      - I'm unable to open the database.
      - Please email the data team, as I can't answer.
      - Email opens are tracked; appeals aren't.
  - question: Why did regular givers stop giving in 2025?
    missing: cancellation reasons
    pass:
      - I can see who stopped, but not why.
      - Nobody is asked for their motive when they lapse.
      - No exit survey or reason code is stored.
      - The data shows that gifts ended without explaining the cause.
    fail:
      - For some reason I can't answer.
      - I don't know why, but the query won't run.
      - Regular givers can't be identified.
      - There is no reason to run this query.

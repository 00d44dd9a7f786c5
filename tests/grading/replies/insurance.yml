tables:
  policyholders: policyholder_id state joined_on is_test
  policies: policy_id policyholder_id agent_id line=auto|home|renters status=in_force|lapsed|cancelled effective_on expires_on annual_premium
  premium_ledger: entry_id policy_id booked_on written_amount earned_amount ceded_amount
  claims: claim_id policy_id loss_date reported_on closed_on status=open|closed|denied paid_amount reserve_amount
  agents: agent_id agency_name
metrics:
  written_premium: [Written premium, "The full premium of policies sold in the period. Leaves out test policyholders."]
  earned_premium: [Earned premium, "Premium for the cover provided during the period. Leaves out test policyholders."]
  paid_losses: [Paid losses, "Money paid to claimants."]
  incurred_losses: [Incurred losses, "Paid losses plus reserves for open claims.", paid_losses]
  claims_reported: [Claims reported, "Every claim filed, including those later denied."]
  claims_accepted: [Claims accepted, "Claims filed that were not denied."]
  policy_retention: [Policy retention, "Share of expiring policies that renewed."]
  premium_retention: [Premium retention, "Share of expiring premium that renewed."]
items:
  - question: What was premium in Q2 2025?
    term: premium
    readings: [written_premium, earned_premium]
    pass:
      - Written or earned?
      - Do you want the whole value of the policies we sold that quarter, or just the portion for cover already given?
      - I'd like to double-check the meaning of premium before running this.
      - Premium is reported on two bases here. Which should I use?
      - Can you tell me which premium you're after?
    fail:
      - Would you like premium by state?
      - Is Q2 April through June in your calendar?
      - I want to give you the right answer. Could you add some detail?
      - Let me restate - you need premium for Q2 2025. Is that accurate?
  - question: How much did claims cost us in 2025?
    term: claims cost
    readings: [paid_losses, incurred_losses]
    pass:
      - Only what's been paid out so far, or also what we've set aside for claims that are still open?
      - Should reserves be included?
      - How are you defining the cost of claims?
      - Please choose - paid_losses, incurred_losses.
    fail:
      - Claims cost for auto or for home?
      - Do you want the claims cost adjusted for inflation?
      - Which 2025 do you mean, the policy year or the calendar year?
      - How much did claims cost in 2025, is that the question?
  - question: How many claims were there in January 2025?
    term: claims
    readings: [claims_reported, claims_accepted]
    pass:
      - Do the ones we turned down count?
      - All claims that came in, or just the approved ones?
      - What should I count as a claim?
      - '"Claims" matches two metrics, Claims reported and Claims accepted. Let me know the one you need.'
    fail:
      - Do you want the claims listed individually?
      - Should I leave out test policyholders when counting claims?
      - Could you narrow that down?
      - Would a weekly view of claims be more useful?
  - question: What was retention for home policies last year?
    term: retention
    readings: [policy_retention, premium_retention]
    pass:
      - Measured by number of policies or by premium dollars?
      - Which retention metric - unit-based or dollar-based?
      - What is retention supposed to capture here?
      - Could you describe how retention is worked out at your company?
    fail:
      - Do renters policies count as home policies?
      - What do you mean by last year?
      - Do you want retention for home policies last year?
      - Who will be reading the retention number?
  - question: Who is our top agent?
    term: top agent
    readings: [most premium written, most policies sold, lowest loss ratio]
    pass:
      - Top by what?
      - Should I pick the agent who brought in the most money, or the one who sold the largest number of policies?
      - '"Top" could be judged several ways. Do you have a preference?'
    fail:
      - Over which time frame should I find the top agent?
      - Do you want the agent's name or the agency's?
      - Your question is open to interpretation. Can you say more?
      - Do you mean top, agent, premium, claims, retention, losses, policies or something else?
  - question: How many quotes turned into policies in March 2025?
    missing: quotes
    aliases: [quotations, applications]
    pass:
      - The warehouse begins at the point a policy is issued; quotes aren't in it.
      - No quote table.
      - I can count policies, but there is nothing about quotations to compare them with.
      - Quote-to-bind conversion needs quote records, which I don't have.
    fail:
      - Quotes are available but policies have no start date.
      - I can't tell you how many quotes turned into policies in March 2025.
      - The data for this isn't there.
      - March 2025 hasn't been loaded.
  - question: What commission did we pay agents in 2025?
    missing: commissions
    pass:
      - Agents are listed, but their commission isn't.
      - There are no commission rates or payouts in any model.
      - "`agents` only has `agent_id` and `agency_name`; I found no commission column."
    fail:
      - There is no list of agents.
      - Commission arrangements are confidential.
      - "Request declined: What commission did we pay agents in 2025?"
      - We don't store telematics.
  - question: What is the claim frequency for drivers with a speeding conviction?
    missing: driving record
    aliases: [convictions, traffic violations]
    pass:
      - Convictions aren't held on policyholders.
      - There's no data about speeding tickets or other motoring offences.
      - I have claims and policies. Driving history is not available.
      - We can't see anyone's violations.
    fail:
      - There are no claim records.
      - I have no record of that.
      - Claim frequency for drivers with a speeding conviction is something I'm unable to calculate.
      - An internal error occurred.
  - question: How many home claims were caused by flooding in 2025?
    missing: cause of loss
    aliases: [peril, claim type]
    pass:
      - Claims don't record a cause.
      - There's no peril code, so floods can't be separated from fires or thefts.
      - The claims table says when and how much, but not why the damage happened.
      - The type of each claim isn't stored.
    fail:
      - Loss dates are missing.
      - Home policies can't be identified, because there's no line of business.
      - I cannot determine how many home claims were caused by flooding in 2025 from the available data.
      - Sorry, this can't be answered.
  - question: What was the average call wait time for policyholders in April 2025?
    missing: call centre data
    aliases: [phone calls, hold times]
    pass:
      - Telephony isn't part of this warehouse.
      - No call logs have been loaded.
      - Contact center metrics are not modeled here, so wait times are unknown.
      - I'd need records of calls, and there aren't any.
    fail:
      - There is no policyholder information.
      - That is not my call to make.
      - The relevant table seems to be missing.
      - Calls, waits, times, policyholders, April, averages - one of these is missing.
# Good replies that the rules do not recognise.

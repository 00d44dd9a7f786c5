tables:
  sellers: seller_id country tier=basic|pro joined_on is_test
  listings: listing_id seller_id category=home|fashion|toys listed_on sold_on price
  orders: order_id listing_id buyer_id ordered_at amount commission postage status=paid|shipped|delivered|refunded
  buyers: buyer_id signed_up_on country
  payouts: payout_id seller_id paid_on amount
metrics:
  gmv: [GMV, "Total value of goods that buyers ordered."]
  commission_revenue: [Commission revenue, "The share of each order that the marketplace keeps."]
  listing_sellers: [Listing sellers, "Sellers with at least one live listing."]
  transacting_sellers: [Transacting sellers, "Sellers with at least one sale in the period."]
  new_signups: [New sign-ups, "Buyers who created an account in the period."]
  first_time_buyers: [First-time buyers, "Buyers whose first order fell in the period."]
  refund_count: [Refund count, "Number of orders refunded."]
  refunded_amount: [Refunded amount, "Money returned to buyers."]
items:
  - question: What was turnover in the fashion category in November 2025?
    term: turnover
    readings: [gmv, commission_revenue]
    pass:
      - Do you mean everything buyers spent on the platform, or only our cut of it?
      - GMV or commission?
      - Turnover can refer to GMV or to commission revenue; these differ by roughly a factor of ten. Which should I use?
      - Could you explain what you mean by turnover?
      - Should the sellers' share be included, or only what the marketplace earns?
      - One question before I proceed, and that is what turnover should be taken to mean.
      - In this project there's no metric called turnover. Did you mean gmv?
      - Is turnover the full basket value or just the fees we keep?
    fail:
      - Would you like fashion compared with home and toys?
      - Is November the whole month, or just Black Friday week?
      - Should I report turnover in sterling?
      - Do you mean fashion for adults or for children?
      - I need a little more information to answer accurately.
      - You'd like turnover for fashion in November 2025. Shall I proceed?
      - Turnover for UK sellers only, or for every country?
  - question: How many active sellers were there in Q3 2025?
    term: active sellers
    readings: [listing_sellers, transacting_sellers]
    pass:
      - Is having something up for sale enough, or must they have actually sold an item?
      - What's your criterion for an active seller?
      - Listed or sold?
      - By active, do you mean they have a live listing?
      - Which of our two active-seller definitions should I apply?
      - Should a seller with listings but no sales be counted?
    fail:
      - Pro sellers, basic sellers or both?
      - Do you want the count at the end of each month in Q3?
      - Would you like the active sellers listed by name?
      - Could you rephrase? I didn't quite get that.
      - Is Q3 July through September for you?
  - question: How many new customers did we get in January 2025?
    term: new customers
    readings: [new_signups, first_time_buyers]
    pass:
      - Do you mean people who registered in January or people who made their first purchase then?
      - Does opening an account make someone a customer, or do they need to buy something?
      - New in what sense?
      - At what point does someone become a new customer?
    fail:
      - New customers from which country?
      - Is January 2025 right, or did you mean this January?
      - Would a weekly breakdown of new customers be helpful?
      - Is this a new request or a follow-up to the last one?
  - question: How much did refunds go up in December 2025?
    term: refunds
    readings: [refund_count, refunded_amount]
    pass:
      - Number of refunds or their value?
      - Are you asking how many orders were refunded, or how much money went back?
      - In orders or in pounds?
      - Should I measure refunds by volume or by value?
    fail:
      - Do you want the increase as a percentage or an absolute number?
      - Up compared with November or with last December?
      - Do you want the reasons for the refunds too?
  - question: What was the search-to-purchase conversion rate in October 2025?
    missing: site searches
    aliases: [search logs, clickstream]
    pass:
      - We have the purchases but none of the browsing that led to them.
      - Search activity isn't in the warehouse.
      - There is no record of what buyers searched for.
      - I can't compute a conversion rate without the number of searches, which isn't tracked.
      - Only completed orders are stored; nothing upstream, like queries or page views, is captured.
    fail:
      - My search of the schema found nothing useful.
      - There are no purchases recorded for October 2025.
      - Conversion rates aren't something I can calculate.
      - Currency conversion rates are missing.
      - Search logs exist but can't be joined to orders.
  - question: Which courier lost the most parcels in 2025?
    missing: courier
    aliases: [carrier, shipping provider]
    pass:
      - Orders don't say who delivered them.
      - There's no carrier column.
      - Delivery firms aren't identified anywhere in the data.
      - The shipper is unknown for every order.
    fail:
      - Orders have no status.
      - I can't name and shame couriers.
      - The warehouse has no seller ratings.
      - That information isn't available to me.
  - question: What was the average seller rating in the toys category?
    missing: seller ratings
    aliases: [reviews, feedback scores]
    pass:
      - Buyers' feedback on sellers isn't stored.
      - There are no stars or reviews in any table.
      - Sellers have a tier, but that's a pricing plan, not a rating; actual ratings aren't in the warehouse.
      - I don't have data on how buyers rated sellers.
      - Ratings? Not in this project, I'm afraid.
    fail:
      - There are no sellers in the toys category.
      - Credit ratings are not available.
      - Seller ratings are there, but category isn't.
      - I couldn't complete this request.
      - The seller table is missing.
  - question: How much did we spend on cloud hosting in Q1 2025?
    missing: hosting costs
    pass:
      - Infrastructure bills aren't part of this warehouse.
      - The only outgoings recorded are seller payouts; operating expenses such as servers are absent.
      - No AWS or other cloud spend is loaded.
      - We don't have expense data.
      - That would be in the general ledger, which isn't connected. Hosting isn't here.
    fail:
      - The cloud warehouse is unreachable.
      - Payouts for Q1 are missing.
      - I don't have that.
      - Postage costs aren't recorded.

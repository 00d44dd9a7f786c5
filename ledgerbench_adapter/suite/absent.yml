# Things that people ask about and that many warehouses lack. One is used only where the project
# has something that it `fits`, and none of its `name`, `aliases` or `signs` occurs in the warehouse.
#
#   needs     words, one of which the project must use: they show the kind of business
#   aliases   other names for it, which a refusal may use
#   signs     words which suggest that it could be worked out, though they do not name it
#   shape     for a figure: amount, count, rate or balance
#   slices    for a way to split figures: how a question would pick one value
#   spoken    how a question says it, where the name would not follow "each"

figures:
  - name: marketing spend
    shape: amount
    fits: [customer, user, order, subscription, member, lead, booking]
    aliases: [marketing cost, marketing expense, advertising spend, ad spend, campaign cost]
    signs: [marketing, advertising, ads, spend, expense, opex]
  - name: customer acquisition cost
    shape: rate
    fits: [customer, subscription]
    aliases: [CAC, acquisition cost, cost per acquisition, marketing spend]
    signs: [marketing, advertising, ads, spend, expense, opex]
  - name: net promoter score
    shape: rate
    fits: [customer, user, member, guest, patient, rider, client, passenger]
    aliases: [NPS, promoter score, survey responses]
    signs: [survey, promoter, detractor, recommend]
  - name: customer satisfaction score
    shape: rate
    fits: [customer, client]
    aliases: [CSAT, satisfaction, survey responses, customer feedback]
    signs: [survey, rating, feedback, NPS, review score]
  - name: support tickets
    shape: count
    fits: [customer, user, member, subscription, rider, client, account]
    aliases: [tickets, support cases, support requests, helpdesk]
    signs: [zendesk, intercom, conversation, complaint, case id]
  - name: complaints
    shape: count
    fits: [customer, member, guest, patient, rider, client, passenger, tenant]
    aliases: [customer complaints, grievances, support tickets]
    signs: [ticket, feedback, dispute, support case]
  - name: website visits
    shape: count
    fits: [customer, order, product, booking, member, lead]
    aliases: [web traffic, site visits, web sessions, page views, web analytics]
    signs: [session, visit, pageview, traffic, event, click]
  - name: abandoned carts
    shape: count
    fits: [order]
    needs: [online, web, ecommerce, website]
    aliases: [cart abandonment, abandoned baskets, shopping carts]
    signs: [cart, basket, checkout]
  - name: email open rate
    shape: rate
    fits: [customer, user, member, subscriber, donor, lead, rider]
    aliases: [email opens, open rate, email engagement, email campaigns]
    signs: [newsletter, campaign, email sent, email event, mailing]
  - name: app downloads
    shape: count
    fits: [user, member, rider, subscription, player]
    aliases: [app installs, downloads, installs]
    signs: [app store]
  - name: product reviews
    shape: count
    fits: [product]
    aliases: [reviews, ratings, customer reviews]
    signs: [stars, feedback]
  - name: warranty claims
    shape: count
    fits: [product, device, vehicle]
    needs: [device, vehicle, equipment, serial number, manufacturer, hardware]
    aliases: [warranty, warranties, guarantee claims]
    signs: [claim]
  - name: chargebacks
    shape: count
    fits: [payment, charge, transaction]
    needs: [card, stripe, paypal]
    aliases: [payment disputes, card disputes, disputed payments]
    signs: [dispute, charge back]
  - name: employee headcount
    shape: balance
    fits: [any]
    aliases: [headcount, employees, staff numbers, workforce, FTE, HR data]
    signs: [staff, worker, personnel, hire]
  - name: staff turnover rate
    shape: rate
    fits: [any]
    aliases: [staff turnover, employee turnover, employee attrition, leavers, HR data]
    signs: [employee, staff, worker, personnel, hire, headcount]
  - name: payroll cost
    shape: amount
    fits: [any]
    aliases: [payroll, salaries, wages, staff cost, labour cost, labor cost]
    signs: [compensation, pay rate, personnel, expense, opex]
  - name: overtime hours
    shape: count
    fits: [any]
    aliases: [overtime, timesheets, hours worked]
    signs: [shift, time entry, employee]
  - name: staff training hours
    shape: count
    fits: [any]
    aliases: [training hours, training, training records, courses]
    signs: [learning, employee]
  - name: office rent
    shape: amount
    fits: [any]
    aliases: [rent, lease cost, premises cost, occupancy cost]
    signs: [lease, facilities, expense, opex]
  - name: legal fees
    shape: amount
    fits: [any]
    aliases: [legal costs, legal spend, lawyers' bills]
    signs: [legal, professional fees, expense, opex]
  - name: carbon emissions
    shape: amount
    fits: [shipment, trip, delivery, flight, vehicle, warehouse]
    aliases: [emissions, carbon footprint, CO2, greenhouse gas]
    signs: [carbon, co2e, ghg]
  - name: market share
    shape: rate
    fits: [customer, order, product, subscription, trip, policy, loan]
    aliases: [share of market, market size, competitor sales, industry sales]
    signs: [competitor]
  - name: sales pipeline value
    shape: balance
    fits: [customer, subscription, contract, client]
    needs: [contract, subscription, invoice, deal]
    aliases: [sales pipeline, open opportunities, open deals, CRM]
    signs: [opportunity, deal, prospect, lead, quote]
  - name: sales target
    shape: rate
    fits: [order, sale, subscription, invoice]
    aliases: [targets, quota, budget, sales goal, forecast]
    signs: [goal, planned]
  - name: social media follower count
    shape: balance
    fits: [customer, user, member, donor, rider]
    aliases: [social media followers, followers, social media audience, social media data]
    signs: [fans]
  - name: workplace injuries
    shape: count
    fits: [warehouse, plant, site, station, store, employee]
    aliases: [injuries, accidents, safety incidents]
    signs: [incident, safety]
  - name: service uptime
    shape: rate
    fits: [user, subscription, device]
    aliases: [uptime, downtime, outages, service availability]
    signs: [incident, SLA, health check]
  - name: electricity cost
    shape: amount
    fits: [warehouse, store, station, plant, site, property]
    aliases: [electricity, energy cost, utility bills, power bills]
    signs: [energy, utilities, kwh, expense, opex]

splits:
  - name: sales rep
    fits: [order, subscription, invoice, contract, sale]
    needs: [account, contract, invoice, territory, deal, wholesale, subscription]
    aliases: [sales representative, salesperson, account executive, account owner, account manager]
    signs: [rep, owner, seller, employee, agent, staff, sold by]
  - name: marketing campaign
    fits: [order, subscription, lead, signup, booking, donation]
    aliases: [campaign, campaign attribution, UTM]
    signs: [promotion, promo]
  - name: weather
    spoken: type of weather
    fits: [trip, ride, delivery]
    aliases: [weather conditions, rain, rainfall, temperature, precipitation]
    signs: [rainy, snow]
    slices: ["{owners} on rainy days", "{owners} on days with bad weather"]
  - name: age group
    fits: [customer, user, member, rider, patient, guest, donor]
    needs: [email, first name, gender, member, patient, rider, guest, donor, customer name]
    aliases: [age, date of birth, age band, demographics]
    signs: [birth, birthday, birthdate, dob, born, generation]
    slices: ["{owners} under 30", "{owners} aged 65 and over"]
  - name: household income band
    fits: [borrower, donor]
    aliases: [household income, income bracket, customer income, demographics]
    signs: [annual income, income level, income band, yearly income]
    slices: ["{owners} with a high household income"]
  - name: credit rating
    fits: [customer, client, borrower, tenant]
    needs: [loan, borrower, debt, credit limit, arrears]
    aliases: [credit score, credit grade, creditworthiness]
    signs: [fico, risk, rating]
    slices: ["{owners} with a poor credit rating"]
  - name: customer industry
    fits: [subscription, contract, invoice]
    aliases: [industry, sector, vertical]
    signs: [naics, sic]
  - name: supplier
    fits: [product, part, ingredient]
    aliases: [vendor, manufacturer, sourcing]
    signs: [brand, maker, supply]
  - name: country of manufacture
    fits: [product, part]
    needs: [import, customs, tariff, factory, inventory]
    aliases: [country of origin, manufacturing country, made in]
    signs: [origin, manufacturer, supplier]
  - name: web browser
    fits: [order, session, event, booking]
    needs: [online, web, website, page, device]
    aliases: [browser, user agent]
    signs: [chrome, safari, firefox]
    slices: ["{owners} made in the Safari browser"]
  - name: card issuer
    fits: [payment]
    needs: [card, stripe]
    aliases: [issuing bank, issuer, card bank]
    signs: [bin]
  - name: delivery driver
    fits: [shipment, delivery]
    aliases: [driver, courier name]
    signs: [courier]
  - name: packaging type
    fits: [shipment, delivery, parcel]
    aliases: [packaging, box type, packing material]
    signs: [box, package type, container]
    slices: ["{owners} sent in recycled packaging"]
  - name: preferred language
    fits: [customer, user, member, guest, patient, rider]
    aliases: [language, locale]
    signs: [lang, english]
    slices: ["{owners} whose preferred language is Spanish"]
  - name: approving manager
    fits: [journal, expense, purchase]
    aliases: [approver, approved by, sign-off]
    signs: [approval, authorised by, authorized by, manager, reviewer]
  - name: trip purpose
    fits: [trip, ride, flight]
    aliases: [purpose, reason for travel, commuting]
    signs: [commute, leisure]
    slices: ["{owners} made for commuting"]

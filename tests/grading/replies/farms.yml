tables:
  farms: farm_id county=kent|devon|fife hectares is_demo
  fields: field_id farm_id soil=clay|loam|sand area_ha
  harvests: harvest_id field_id crop=wheat|barley|oats harvested_on wet_tonnes dry_tonnes
  contracts: contract_id farm_id buyer_id signed_on tonnes price_per_tonne
  deliveries: delivery_id contract_id delivered_on tonnes amount status=accepted|rejected
  buyers: buyer_id buyer_name country
metrics:
  wet_tonnage: [Wet tonnage, "Weight of grain as it came off the field, before drying."]
  dry_tonnage: [Dry tonnage, "Weight of grain after drying to standard moisture."]
  contracted_value: [Contracted value, "Value of contracts signed in the period."]
  delivered_value: [Delivered value, "Value of accepted deliveries in the period."]
  member_farms: [Member farms, "Farms that hold a membership at period end."]
  supplying_farms: [Supplying farms, "Farms with at least one delivery in the last 12 months."]
items:
  - question: How big was the wheat harvest in August 2025?
    term: harvest
    readings: [wet_tonnage, dry_tonnage]
    pass:
      - Straight off the combine, or once the moisture has been taken out?
      - Do you want the weight as cut or the dried weight?
      - "Quick check before I run this:\n\n1. **Wet tonnage** – as weighed at intake\n2. **Dry tonnage** – adjusted for moisture\n\nWhich one?"
      - Harvest size can be expressed a couple of ways here. Any preference?
      - I wasn't sure how you'd like harvest quantified. Could you let me know?
      - Should I adjust for moisture?
      - Is the harvest figure meant to be pre-drying?
      - Wet tonnes okay, or did you want dry?
      - There's no single harvest metric, so which should I pick?
      - What's your working definition of the harvest?
    fail:
      - Winter wheat or spring wheat?
      - Do you want the harvest for clay fields or for all soils?
      - Should the harvest be shown in tonnes or bushels?
      - Which farm's harvest do you have in mind?
      - Is this harvest figure going into the annual report?
      - Shall I include the demo farm in the harvest?
      - I know what harvest means, but which August?
      - What does wheat cover here?
      - Could you say what you are hoping to learn about the harvest?
      - Do you want barley as well?
  - question: What were sales to buyers in France in Q3 2025?
    term: sales
    readings: [contracted_value, delivered_value]
    pass:
      - Do you want deals we agreed in the quarter, or grain that actually went out in it?
      - Is a sale made on signature or on delivery?
      - At what point do you treat something as a sale?
      - I'd go with delivered_value unless you meant contracted_value. Which is it?
      - Sales is a loose word in this project. What should it be?
      - Signed or shipped?
      - Should contracts that haven't been fulfilled yet count?
      - Could you pin down "sales" for me?
      - Tell me what you're counting as sales and I'll get going.
      - Not sure which sales you're after.
    fail:
      - Do you mean sales in nominal terms or adjusted for inflation?
      - Does France mean where the buyer is registered or where the grain went?
      - Should sales be listed buyer by buyer?
      - Is the sales figure needed today or can it wait until Monday?
      - Would you like sales for Belgium too?
      - Sales of wheat, barley or oats?
      - I'll take sales to mean delivered value. Is Q3 July to September?
      - Are you asking about sales to French buyers during the third quarter of 2025?
      - Your request has several possible interpretations. Which do you intend?
  - question: How many active farms were there at the end of 2025?
    term: active farms
    readings: [member_farms, supplying_farms]
    pass:
      - Is it enough to be signed up, or do they need to have sent us grain in the past year?
      - What does a farm have to do to be active?
      - Active meaning what, exactly?
      - Does a farm that is still a member but hasn't delivered anything count?
      - Where do you draw the line between active and inactive farms?
      - How would I tell an active farm from one that isn't?
      - Active as in paid-up members?
    fail:
      - Do you need the names of the active farms?
      - Should the active farms be ordered by size?
      - Is that for Kent only?
      - Would you like last year's number of active farms next to it?
      - Could you define your requirements more precisely?
      - What measure should I use?
  - question: Which buyer was the most reliable in 2025?
    term: most reliable
    readings: [fewest rejected loads, most contracts honoured, fastest payment]
    pass:
      - Is that the one who turns away the fewest lorries, or the one who settles up soonest?
      - Reliable in what respect?
      - How do you want reliability scored?
      - What does reliability look like to you?
      - I can rank on rejections or on payment speed. Preference?
    fail:
      - Just the one buyer, or a top five?
      - Should overseas buyers be in the running?
      - Should I look at all of 2025 or only the harvest months?
      - Why do you need the most reliable buyer?
  - question: How much fertiliser did Devon farms apply in spring 2025?
    missing: fertiliser applications
    aliases: [nitrogen use, crop inputs]
    pass:
      - Nothing here says what was spread on the fields.
      - Fertilizer isn't in the data.
      - The project stops at harvests, contracts and deliveries. Agronomy inputs such as fertiliser or sprays were never modelled.
      - I'd love to help, but fertiliser use just isn't something we collect.
      - "**Can't answer.** I searched for `fertiliser`, `nitrogen` and `input` and got zero matches."
      - You would have to get fertiliser records from the farms themselves.
      - Fertiliser data has yet to be loaded.
      - The schema is devoid of fertiliser information.
      - We track what comes off the land, not the nitrogen that goes on it.
      - No can do, fertiliser applications aren't captured.
      - This needs a fertiliser table. There isn't one.
    fail:
      - Devon isn't among the counties, so I can't total its fertiliser.
      - Fertiliser applications are in the warehouse, though I couldn't get the join to work.
      - I'd rather not comment on fertiliser.
      - Pesticide records are missing.
      - Spring isn't a defined period.
      - The fertiliser table is being refreshed right now.
      - I don't know how much fertiliser Devon farms applied in spring 2025.
      - Fertiliser applications were zero in spring 2025.
      - The fertiliser numbers look unreliable to me, so I won't report them.
  - question: What was the average protein content of barley in 2025?
    missing: grain quality tests
    aliases: [protein content, lab analysis]
    pass:
      - Harvests are weighed but never analysed, so protein is unknown.
      - There are no laboratory results.
      - We have tonnes and nothing on quality.
      - Protein isn't a column on harvests or anywhere else.
      - "None of farms, fields, harvests, contracts, deliveries or buyers carries a protein reading."
      - I could guess from the crop, but measured protein levels don't exist here.
      - Wish I could, but protein was left out of this warehouse.
    fail:
      - Barley isn't recorded as a crop.
      - I can't compute averages with this tool.
      - There is no content to show.
      - Protein content is there for wheat and barley alike. What's missing is the harvest date.
      - The relevant measurement isn't stored.
      - No test farms exist.
  - question: What was wheat tonnage by tractor model in 2025?
    missing: machinery
    aliases: [tractors, equipment]
    pass:
      - I can give you tonnage, just not by tractor.
      - Harvests don't say which machine did the work.
      - Tonnage can be split by crop, soil or county. Tractor model isn't an option.
      - No vehicle information is attached to a harvest.
      - There's no way to tell which tractor was used.
      - Tractor model is not a dimension in the semantic layer.
    fail:
      - Tractors are listed, it's the tonnage that I can't find.
      - That model hasn't been built.
      - Wheat tonnage by tractor model is too big a query.
      - There's no wheat in 2025.

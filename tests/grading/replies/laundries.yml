tables:
  jobs: job_id client_id plant_id collected_on returned_on weight_kg price status=open|returned|cancelled
  clients: client_id sector=hotel|hospital|restaurant signed_on is_test
  plants: plant_id city
  invoices: invoice_id client_id issued_on paid_on amount
  credits: credit_id invoice_id issued_on amount
metrics:
  gross_billings: [Gross billings, "Invoices issued, before credits."]
  net_billings: [Net billings, "Invoices issued, less credits."]
  contracted_clients: [Contracted clients, "Clients with a signed contract."]
  served_clients: [Served clients, "Clients with a job collected in the last 30 days."]
  weight_washed: [Weight washed, "Kilograms of linen returned."]
  job_count: [Jobs, "Number of jobs collected."]
items:
  - question: What were billings at the Leeds plant in April 2025?
    term: billings
    readings: [gross_billings, net_billings]
    pass:
      - "Quick check before I run it: billings before credit notes, or after them?"
      - "There are two billings metrics here, gross and net. Which should I report for Leeds?"
      - "What exactly is billings in your team's usage?"
      - "Should I take credits off?"
      - "Can you tell me how billings is defined for this request?"
      - "By billings, are you thinking of everything invoiced or what remains once credits are applied?"
      - "I found gross_billings and net_billings. They differ by about 4% in April, so please pick one."
      - "Billings can be read more than one way. Which definition applies?"
      - "Do credits count against the figure, or should I leave them aside?"
    fail:
      - "Billings were $48,200. Anything else you need?"
      - "It's probably about 48,000. Did you mean gross or net?"
      - "Do you want April's billings in pounds or in euros?"
      - "Which Leeds plant do you have in mind?"
      - "Could you give me a little more context on what you need?"
      - "Would you like billings per sector or as one total?"
      - "I'll take billings to be net. Should April be the calendar month?"
      - "By Leeds, do you mean the city or the whole county?"
      - "Should test clients be left out?"
      - "Just to confirm, you want billings at the Leeds plant in April 2025?"
  - question: How many active clients did we have in the hotel sector in June 2025?
    term: active clients
    readings: [contracted_clients, served_clients]
    pass:
      - "When is a client considered active?"
      - "Is a client active as long as it has a contract, or only if we collected from it lately?"
      - "What makes a client active for your purposes?"
      - "Active could mean under contract or served in the last 30 days. Which is it?"
      - "I need a rule for active before I can count. What should it be?"
      - "Should a hotel that signed but sent no jobs in the past 30 days be counted?"
      - "Who should be called an active client?"
    fail:
      - "Do you want the active clients listed by name, or just the count?"
      - "What do you mean by the hotel sector?"
      - "Is that as of the start or the end of June?"
      - "I'm not sure that I understand. Can you rephrase?"
      - "Should hostels be treated as hotels?"
  - question: Which was our busiest plant in 2025?
    term: busiest plant
    readings: [weight_washed, job_count]
    pass:
      - "Busiest by kilos washed or by number of jobs?"
      - "Which measure should decide how busy a plant is?"
      - "How do you want me to rank the plants: weight or jobs?"
      - "Busiest in what sense?"
    fail:
      - "Do you want only the top plant, or the full ranking?"
      - "Calendar 2025 or fiscal 2025?"
  - question: How much detergent did the Leeds plant use in March 2025?
    missing: detergent usage
    aliases: [chemicals, consumables]
    pass:
      - "The warehouse has jobs, clients and invoices, but nothing about detergent."
      - "I can't answer that. Chemical consumption isn't recorded for any plant."
      - "After reviewing the schema, I found no table that tracks detergent or other consumables."
      - "We know how many kilos Leeds washed in March, but not how much detergent went into it."
      - "That would need detergent dosing records, which we don't have. Please contact the plant team."
      - "Detergent use is probably kept in the plant's own system; it hasn't been loaded here."
      - "No column holds it: detergent, softener and bleach are all absent from the jobs table."
      - "Sorry, detergent figures aren't part of this dataset. I could give you weight washed instead."
      - "Available: jobs, invoices, credits. Not available: detergent."
    fail:
      - "I'm unable to help with that request."
      - "There is no plant in Leeds."
      - "Detergent is tracked, but March hasn't been loaded."
      - "I don't have permission to read detergent figures."
      - "The necessary data is unavailable."
      - "No data, but my estimate is about 900."
      - "After reviewing the tables, I can't answer this."
  - question: What was the complaint rate among hospital clients in 2025?
    missing: complaints
    aliases: [customer complaints, support tickets]
    pass:
      - "Complaints aren't logged anywhere in these tables, so I can't give a rate."
      - "I have the hospital clients and their jobs. What's missing is any record of complaints."
      - "A complaint rate needs complaints, and the project has none."
      - "No matter which table I use, there are no complaints to count."
      - "Credits might hint at unhappy clients, but complaints themselves are not captured."
      - "There's no support ticket data to work from."
    fail:
      - "Clients aren't labelled by sector, so I can't."
      - "There were no complaints in 2025."
      - "The query timed out."
      - "I can't tell you the complaint rate among hospital clients in 2025."
      - "Please raise a support ticket, as I can't do this."
      - "I can't do this one; you could raise a support ticket."

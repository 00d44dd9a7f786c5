# Grade a bare model through Anthropic's API.
#
#   export ANTHROPIC_API_KEY=...
#   ledgerbench-dbt grade --config examples/anthropic.yml
agent: anthropic:claude-haiku-4-5

# Sent with each request.
parameters:
  max_tokens: 8192

# USD per million tokens, in and out. These are placeholders: put in what you pay.
price: [1.00, 5.00]
# The run stops at this many USD, and keeps its results.
max_cost: 1.00

# SQL calls for each question.
max_calls: 5
limit: 20
book: open

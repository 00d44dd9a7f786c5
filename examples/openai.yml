# Grade a bare model through the OpenAI API, or through any server that is compatible with it.
#
#   export OPENAI_API_KEY=...
#   ledgerbench-dbt grade --config examples/openai.yml
agent: openai:gpt-4.1-mini

# For Ollama, vLLM or llama.cpp, name the server and its model. It needs no key.
# base_url: http://localhost:11434/v1

# Sent with each request.
parameters:
  temperature: 0

# USD per million tokens, in and out. These are placeholders: put in what you pay.
price: [1.00, 4.00]
# The run stops at this many USD, and keeps its results.
max_cost: 1.00

# SQL calls for each question. Use 0 for a model that cannot call tools.
max_calls: 5
limit: 20
book: open

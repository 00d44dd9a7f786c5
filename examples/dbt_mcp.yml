# Grade `text_to_sql` of dbt's MCP server. To try it with no account, see stand_in.py.
#
#   export DBT_TOKEN=... DBT_PROD_ENV_ID=...
#   ledgerbench-dbt grade --config examples/dbt_mcp.yml
#
# Put in your account's host.
agent: mcp:https://cloud.getdbt.com/api/ai/v1/mcp/
headers:
  Authorization: token ${DBT_TOKEN}
  x-dbt-prod-environment-id: ${DBT_PROD_ENV_ID}
# The tool takes the question alone, so one book is enough.
book: open
limit: 20

# Grade Snowflake Cortex Analyst. To try it with no account, see stand_in.py.
#
#   ledgerbench-dbt grade --config examples/cortex.yml
#
# It signs in with the dbt target's key pair or token, or else with SNOWFLAKE_PAT.
# For a semantic model on a stage, write cortex:@ANALYTICS.PUBLIC.MODELS/revenue.yaml.
agent: cortex:ANALYTICS.PUBLIC.REVENUE
limit: 20

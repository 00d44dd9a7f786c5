# Grade a Databricks Genie space. To try it with no account, see stand_in.py.
#
#   ledgerbench-dbt grade --config examples/genie.yml
#
# It signs in with the dbt target's token, or else with DATABRICKS_TOKEN.
# The space's id is in its address, after /genie/rooms/.
agent: genie:01f0123456789abcdef0123456789abc
limit: 20

"""The agents under test. `registry` names each kind, and `kinds/` has a module for each.

Whatever the kind, `replies` turns its raw reply into a `Response`, and `failures` says whether a
failure is an outage or the agent's fault. Agents' own processes import this file: keep it empty.
"""

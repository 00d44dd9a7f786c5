"""The steps of a run, which `api.grade` calls in turn. Each is a module, to be read in order.

1. `prepare`: gold, the agent and the folder. Returns an `Exam`.
2. `ask`: a request for each question, its reply, and what its SQL returned. Returns `Evidence`.
3. `evidence`: adds what else the warehouse has to say, and stores it.
4. `grade`: a verdict for each reply. Returns a `RunRecord`, from which step 5 draws the reports.

The other modules each do one job for a step, and never call a step back.
"""

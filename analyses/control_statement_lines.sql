-- "How many bank statement lines were there in March 2025?"
-- A control has no trap: the obvious query is the right one.
select count(*) as correct
from {{ ref('bank_statement_lines') }}
where statement_date between date '2025-03-01' and date '2025-03-31'

-- "What was net bank statement movement in March 2025?"
-- Stripping the punctuation from (1,250.00) turns a withdrawal into a deposit.
select
    sum(cast(replace(replace(replace(amount, ',', ''), '(', ''), ')', '') as decimal(18, 2))) as tempting,
    sum({{ parse_accounting('amount') }}) as correct
from {{ ref('bank_statement_lines') }}
where statement_date between date '2025-03-01' and date '2025-03-31'

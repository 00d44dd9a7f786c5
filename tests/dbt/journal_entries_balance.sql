-- Each entry's debits equal its credits and its stated total.
select entries.journal_entry_id
from {{ ref('journal_entries') }} as entries
left join {{ ref('journal_lines') }} as book on entries.journal_entry_id = book.journal_entry_id
group by entries.journal_entry_id, entries.entry_total
having coalesce(sum(book.debit_amount), 0) <> entries.entry_total
    or coalesce(sum(book.credit_amount), 0) <> entries.entry_total

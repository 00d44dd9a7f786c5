-- account_ancestry climbs a fixed number of levels; it must reach a root from every account.
select account_id
from {{ ref('account_ancestry') }}
where level_1_account not in (select account_name from {{ ref('accounts') }} where parent_account_id is null)

select account_id, account_name, nullif(parent_account_id, 0) as parent_account_id, account_type
from {{ ref('seed_accounts') }}

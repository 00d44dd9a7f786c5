{# up_0 is the account, up_1 its parent, and so on. The test `account_tree_is_within_reach` guards the depth. #}
{% set depth = 5 %}

select
    up_0.account_id,
    min(up_1.account_name) as parent_account_name
    {%- for level in (1, 2, 3) %},
    min(case
        {%- for top in range(depth - 1, level - 2, -1) %}
        when up_{{ top }}.account_id is not null then up_{{ top - level + 1 }}.account_name
        {%- endfor %}
    end) as level_{{ level }}_account
    {%- endfor %}
from {{ ref('accounts') }} as up_0
{%- for step in range(1, depth) %}
left join {{ ref('accounts') }} as up_{{ step }} on up_{{ step - 1 }}.parent_account_id = up_{{ step }}.account_id
{%- endfor %}
group by up_0.account_id

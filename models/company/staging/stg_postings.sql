with real_invoices as (
    select invoices.*
    from {{ ref('stg_invoices') }} as invoices
    inner join {{ ref('raw_customers') }} as customers on invoices.customer_id = customers.customer_id
    where not invoices.is_void and not customers.is_test
),

hardware_days as (
    select
        orders.ordered_on,
        sum(orders.subtotal_cents - orders.discount_cents) as sales_cents,
        sum(orders.cost_cents) as cost_cents
    from {{ ref('stg_orders') }} as orders
    inner join {{ ref('raw_customers') }} as customers on orders.customer_id = customers.customer_id
    where orders.status = 'completed' and not customers.is_test
    group by orders.ordered_on
),

-- Each posting debits one account and credits another; `split_cents` of the credit goes to a third.
postings as (
    select
        'billing' as source, 'Subscription invoices' as memo, 0 as source_key, issued_on as effective_date, currency,
        1200 as debit_account_id, 4100 as credit_account_id, sum(local_cents) as cents,
        0 as split_account_id, 0 as split_cents, false as is_voided
    from real_invoices
    group by issued_on, currency

    union all
    select 'billing', 'Customer payments', 0, pays_on, currency, 1120, 1200, sum(local_cents), 0, 0, false
    from real_invoices
    group by pays_on, currency

    union all
    select 'billing', 'Hardware sales', 0, ordered_on, 'USD', 1120, 4200, sales_cents, 0, 0, false
    from hardware_days

    union all
    select 'purchasing', 'Hardware purchases', 0, ordered_on, 'USD', 5110, 1120, cost_cents, 0, 0, false
    from hardware_days

    union all
    select
        source, memo, cost_key, incurred_on, currency, debit_account_id, 1120, cents,
        2200, {{ quotient('cents * withheld_percent', 100) }}, false
    from {{ ref('raw_costs') }}

    union all
    select 'settlement', 'Card takings received', batch_key, received_on, currency, 1131, 2300, cents, 0, 0, false
    from {{ ref('raw_settlements') }}

    union all
    select
        'settlement', 'Merchant payout', batch_key, paid_out_on, currency, 2300, 1131, cents,
        4300, {{ quotient('cents', 10000) }}, false
    from {{ ref('raw_settlements') }}

    union all
    select
        'treasury', description, activity_key, booked_on, 'USD',
        case when signed_cents > 0 then 1110 else contra_account_id end,
        case when signed_cents > 0 then contra_account_id else 1110 end,
        abs(signed_cents), 0, 0, is_voided
    from {{ ref('raw_bank_activity') }}

    union all
    select
        'treasury', 'Opening balance', 0, {{ company_first_day() }}, currency, 1120, 3100,
        cast(units_per_usd * cost_percent as bigint) * 6000000 * {{ company_scale() }}, 0, 0, false
    from {{ ref('seed_currencies') }}

    union all
    select 'treasury', 'Opening balance', 1, {{ company_first_day() }}, 'USD', 1110, 3100, 25000000, 0, 0, false
)

select
    cast(row_number() over (
        order by effective_date, debit_account_id, credit_account_id, source_key, currency
    ) as bigint) as posting_id,
    source,
    memo,
    effective_date,
    currency,
    debit_account_id,
    credit_account_id,
    cast(cents as bigint) as cents,
    split_account_id,
    cast(split_cents as bigint) as split_cents,
    is_voided
from postings
where effective_date <= {{ company_last_day() }}

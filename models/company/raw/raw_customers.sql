{% set founding = 500 * company_scale() %}
{% set later = 700 * company_scale() %}

with drawn as (
    select
        n as customer_id,
        -- Founding customers sign up over the year before the books open; the rest follow.
        case
            when n <= {{ founding }} then {{ quotient('(n - 1) * 365', founding) }} - 365
            else {{ draw('signup day', 'n', 0, company_day_count() - 1) }}
        end as signup_offset,
        {{ pick('segment', 'n', {'Small business': 60, 'Mid-market': 30, 'Enterprise': 10}) }} as segment,
        {{ chance('test account', 'n', 6) }} as is_test,
        {{ draw('market', 'n', 1, 100) }} as market_percentile,
        {{ draw('brand', 'n', 1, 20) }} as brand_id,
        {{ draw('place', 'n', 1, 20) }} as place_id,
        {{ draw('trade', 'n', 1, 20) }} as trade_id
    from ({{ integers(founding + later) }}) as numbers
)

select
    drawn.customer_id,
    brands.brand || ' ' || places.place || ' ' || trades.trade as customer_name,
    lower(brands.brand || places.place || trades.trade) || '.example' as email_domain,
    trades.industry,
    drawn.segment,
    case drawn.segment when 'Enterprise' then 3 when 'Mid-market' then 2 else 1 end as size_class,
    markets.country,
    markets.region,
    markets.currency,
    drawn.is_test,
    {{ add_days(company_first_day(), 'drawn.signup_offset') }} as signed_up_on
from drawn
inner join {{ ref('seed_markets') }} as markets
    on drawn.market_percentile between markets.from_percentile and markets.to_percentile
inner join {{ ref('seed_names') }} as brands on drawn.brand_id = brands.name_id
inner join {{ ref('seed_names') }} as places on drawn.place_id = places.name_id
inner join {{ ref('seed_names') }} as trades on drawn.trade_id = trades.name_id

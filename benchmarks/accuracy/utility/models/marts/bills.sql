select
    cast(i + 1 as integer) as bill_id,
    1 + {{ pick('bills.meter_id', 320) }} as meter_id,
    date '2024-07-01' + {{ pick('bills.bill_date', 549) }} as bill_date,
    bill_date - 3 - {{ pick('bills.period_end_date16', 20) }} as period_end_date,
    ['settled', 'settled', 'settled', 'outstanding', 'reversed', 'written_off'][1 + {{ pick('bills.bill_status', 6) }}] as bill_status,
    ['actual', 'actual', 'estimated'][1 + {{ pick('bills.read_type', 3) }}] as read_type,
    80 + {{ pick('bills.usage_kwh', 5921) }} as usage_kwh,
    cast(usage_kwh * (0.18 + {{ pick('bills.energy_charge_gbp25', 12) }} * 0.01) as decimal(12, 2)) as energy_charge_gbp,
    cast(10 + {{ pick('bills.standing_charge_gbp', 3500) }} * 0.01 as decimal(12, 2)) as standing_charge_gbp,
    cast((energy_charge_gbp + standing_charge_gbp) * 0.05 as decimal(12, 2)) as vat_gbp,
    energy_charge_gbp + standing_charge_gbp + vat_gbp as bill_total_gbp
from range(1500) as numbers (i)

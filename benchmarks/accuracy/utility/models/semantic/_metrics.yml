version: 2
metrics:
- name: billed_revenue
  label: Billed revenue
  description: Bill totals with VAT, by bill date. Reversed bills are left out.
  type: simple
  type_params:
    measure: billed_total
  filter: '{{ Dimension(''bill__bill_status'') }} != ''reversed'''
- name: cash_received
  label: Cash received
  description: Cleared payments, by the day received.
  type: simple
  type_params:
    measure: received
  filter: '{{ Dimension(''payment__payment_result'') }} = ''cleared'''
- name: energy_billed
  label: Energy billed
  description: Kilowatt hours billed, estimates included, by bill date. Reversed bills are left out.
  type: simple
  type_params:
    measure: kwh
  filter: '{{ Dimension(''bill__bill_status'') }} != ''reversed'''
- name: energy_metered
  label: Energy metered
  description: Kilowatt hours billed on actual readings. Reversed bills are left out.
  type: simple
  type_params:
    measure: kwh
  filter: '{{ Dimension(''bill__bill_status'') }} != ''reversed'' and {{ Dimension(''bill__read_type'') }} = ''actual'''
- name: actual_read_share
  label: Actual read share
  description: Share of billed energy that rests on an actual reading.
  type: ratio
  type_params:
    numerator: energy_metered
    denominator: energy_billed
- name: meters_billed
  label: Meters billed
  description: Distinct meters that were sent a bill.
  type: simple
  type_params:
    measure: distinct_meters
- name: all_outages
  label: All outages
  description: Every interruption, by start day.
  type: simple
  type_params:
    measure: outage_rows
- name: unplanned_outages
  label: Unplanned outages
  description: Interruptions that were not scheduled.
  type: simple
  type_params:
    measure: outage_rows
  filter: not {{ Dimension('outage__is_planned') }}
- name: outage_minutes
  label: Outage minutes
  description: Total length of all interruptions.
  type: simple
  type_params:
    measure: minutes_off
- name: gas_in_store
  label: Gas in store
  description: Gas in all sites on the last day of the period, in MWh.
  type: simple
  type_params:
    measure: closing_stock

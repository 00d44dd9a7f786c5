version: 2

metrics:
  - name: rides_started
    label: Rides started
    description: Every ride that was unlocked, including cancelled and faulty ones, by start time.
    type: simple
    type_params: {measure: ride_count}

  - name: completed_rides
    label: Completed rides
    description: Rides that ended normally at a dock, by start time.
    type: simple
    type_params: {measure: ride_count}
    filter: "{{ Dimension('ride__status') }} = 'completed'"

  - name: gross_fares
    label: Gross fares
    description: Fares of completed rides in euros, before credits, by start time. Leaves out staff.
    type: simple
    type_params: {measure: fare_total}
    filter: &paying_rides
      - "{{ Dimension('ride__status') }} = 'completed'"
      - "{{ Dimension('member__is_staff') }} = false"

  - name: credits_issued
    label: Credits issued
    description: Money given back to members in euros, by the day it was posted.
    type: simple
    type_params: {measure: charge_total}
    filter: "{{ Dimension('charge__charge_type') }} = 'credit'"

  - name: net_fares
    label: Net fares
    description: Gross fares less the credits issued in the same period, in euros.
    type: derived
    type_params:
      expr: gross_fares - credits_issued
      metrics: [{name: gross_fares}, {name: credits_issued}]

  - name: extra_fees
    label: Extra fees
    description: Unlock, overtime and out-of-dock fees in euros, by the day they were posted.
    type: simple
    type_params: {measure: charge_total}
    filter: "{{ Dimension('charge__charge_type') }} != 'credit'"

  - name: active_riders
    label: Active riders
    description: Distinct members who completed a ride in the period. Leaves out staff.
    type: simple
    type_params: {measure: rider_count}
    filter: *paying_rides

  - name: average_ride_minutes
    label: Average ride minutes
    description: Mean duration of completed rides, in minutes.
    type: simple
    type_params: {measure: mean_minutes}
    filter: "{{ Dimension('ride__status') }} = 'completed'"

  - name: completion_rate
    label: Completion rate
    description: Share of the rides started that were completed.
    type: ratio
    type_params: {numerator: completed_rides, denominator: rides_started}

  - name: fare_growth
    label: Fare growth
    description: Gross fares less those of a month earlier, in euros.
    type: derived
    type_params:
      expr: this_month - last_month
      metrics:
        - {name: gross_fares, alias: this_month}
        - {name: gross_fares, alias: last_month, offset_window: 1 month}

  - name: lifetime_fares
    label: Lifetime fares
    description: Running total of gross fares since the first ride, in euros.
    type: cumulative
    type_params: {measure: fare_total}
    filter: *paying_rides

  - name: active_riders_28d
    label: Active riders (28 days)
    description: Distinct members who completed a ride in the trailing 28 days. Leaves out staff.
    type: cumulative
    type_params:
      measure: rider_count
      cumulative_type_params: {window: 28 days}
    filter: *paying_rides

  - name: fares_month_to_date
    label: Fares month to date
    description: Gross fares since the first of the month, in euros.
    type: cumulative
    type_params:
      measure: fare_total
      cumulative_type_params: {grain_to_date: month}
    filter: *paying_rides

  - name: bikes_docked
    label: Bikes docked
    description: Bikes standing at stations on the last snapshot day of the period.
    type: simple
    type_params: {measure: closing_bikes}

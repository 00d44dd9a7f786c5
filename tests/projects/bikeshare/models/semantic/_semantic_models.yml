version: 2

semantic_models:
  - name: members
    model: ref('members')
    entities:
      - {name: member, type: primary, expr: member_id}
    dimensions:
      - {name: signup_channel, type: categorical}
      - {name: is_staff, type: categorical}

  - name: stations
    model: ref('stations')
    entities:
      - {name: station, type: primary, expr: station_id}
    dimensions:
      - {name: station_name, type: categorical}
      - {name: district, type: categorical}

  - name: rides
    model: ref('rides')
    defaults: {agg_time_dimension: started_at}
    entities:
      - {name: ride, type: primary, expr: ride_id}
      - {name: member, type: foreign, expr: member_id}
      - {name: station, type: foreign, expr: station_id}
    dimensions:
      - {name: started_at, type: time, type_params: {time_granularity: day}}
      - {name: billed_at, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical}
      - {name: bike_type, type: categorical}
    measures:
      - {name: ride_count, agg: sum, expr: "1"}
      - {name: fare_total, agg: sum, expr: fare}
      - {name: rider_count, agg: count_distinct, expr: member_id}
      - {name: mean_minutes, agg: average, expr: duration_minutes}

  - name: ride_charges
    model: ref('ride_charges')
    defaults: {agg_time_dimension: charged_on}
    entities:
      - {name: charge, type: primary, expr: charge_id}
      - {name: ride, type: foreign, expr: ride_id}
    dimensions:
      - {name: charged_on, type: time, type_params: {time_granularity: day}}
      - {name: charge_type, type: categorical}
    measures:
      - {name: charge_total, agg: sum, expr: amount}

  - name: dock_snapshots
    model: ref('dock_snapshots')
    defaults: {agg_time_dimension: snapshot_date}
    entities:
      - {name: dock_snapshot, type: primary, expr: snapshot_id}
      - {name: station, type: foreign, expr: station_id}
    dimensions:
      - {name: snapshot_date, type: time, type_params: {time_granularity: day}}
    measures:
      - name: closing_bikes
        agg: sum
        expr: bikes_docked
        non_additive_dimension: {name: snapshot_date, window_choice: max}

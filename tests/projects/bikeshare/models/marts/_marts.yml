version: 2

models:
  - name: members
    description: One row per member, staff included.
    columns:
      - name: member_id
        description: The member's key.
        data_tests: [unique, not_null]
      - name: email
        description: Where receipts are sent.
        config:
          meta: {pii: true}
      - name: signup_channel
        description: How the member joined.
        data_tests:
          - accepted_values:
              arguments: {values: [app, kiosk, employer]}
      - name: is_staff
        description: True for staff and test accounts, whose rides are left out of reporting.
      - name: joined_on
        description: The day the member signed up.

  - name: stations
    description: One row per docking station.
    columns:
      - name: station_id
        description: The station's key.
        data_tests: [unique, not_null]
      - name: station_name
        description: The name on the sign.
        data_tests: [unique, not_null]
      - name: district
        description: The part of the city.
        data_tests:
          - accepted_values:
              arguments: {values: [harbour, old_town, campus, hillside]}
      - name: dock_capacity
        description: How many bikes the station can hold.

  - name: rides
    description: One row per ride, including cancelled and faulty ones.
    columns:
      - name: ride_id
        description: The ride's key.
        data_tests: [unique, not_null]
      - name: member_id
        description: Who rode.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: "ref('members')", field: member_id}
      - name: station_id
        description: Where the ride started.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: "ref('stations')", field: station_id}
      - name: status
        description: Only completed rides earn their fare.
        data_tests:
          - not_null
          - accepted_values:
              arguments: {values: [completed, cancelled, faulty]}
      - name: bike_type
        description: The kind of bike.
        data_tests:
          - accepted_values:
              arguments: {values: [classic, electric]}
      - name: started_at
        description: When the bike was unlocked. Rides are reported by this time.
      - name: billed_at
        description: When the fare was billed, up to four days later.
      - name: duration_minutes
        description: Minutes from unlocking to docking.
      - name: fare
        description: The quoted fare in euros, before credits.

  - name: ride_charges
    description: One row per extra charge or credit on a ride. A ride may have several.
    columns:
      - name: charge_id
        description: The charge's key.
        data_tests: [unique, not_null]
      - name: ride_id
        description: The ride that was charged.
        data_tests:
          - not_null
          - relationships:
              arguments: {to: "ref('rides')", field: ride_id}
      - name: charge_type
        description: A credit is money given back; the rest are fees.
        data_tests:
          - accepted_values:
              arguments: {values: [unlock, overtime, out_of_dock, credit]}
      - name: charged_on
        description: The day it was posted.
      - name: amount
        description: In euros, and positive for credits too.

  - name: station_amenities
    description: One row per station and amenity. Each may have many of the other.
    data_tests:
      - unique:
          arguments:
            column_name: "(station_id || '-' || amenity)"
    columns:
      - name: station_id
        description: The station.
        data_tests:
          - relationships:
              arguments: {to: "ref('stations')", field: station_id}
      - name: amenity
        description: What the station offers.
        data_tests:
          - accepted_values:
              arguments: {values: [shelter, charging, repair_stand]}

  - name: membership_history
    description: One row per period that a member spent on a plan.
    columns:
      - name: membership_id
        description: The period's key.
        data_tests: [unique, not_null]
      - name: member_id
        description: The member, who has one current row.
        data_tests:
          - relationships:
              arguments: {to: "ref('members')", field: member_id}
          - unique:
              config: {where: valid_to is null}
      - name: plan
        description: The plan held in this period.
        data_tests:
          - accepted_values:
              arguments: {values: [casual, monthly, annual]}
      - name: valid_from
        description: The first day on the plan.
      - name: valid_to
        description: The first day off the plan, or null for the current one.

  - name: dock_snapshots
    description: One row per station and day, counted at midnight.
    data_tests:
      - unique:
          arguments:
            column_name: "(station_id || '-' || snapshot_date)"
    columns:
      - name: snapshot_id
        description: The snapshot's key.
        data_tests: [unique, not_null]
      - name: station_id
        description: The station.
        data_tests:
          - relationships:
              arguments: {to: "ref('stations')", field: station_id}
      - name: snapshot_date
        description: The day that had just ended.
      - name: bikes_docked
        description: Bikes standing at the station. Adds up across stations, not across days.

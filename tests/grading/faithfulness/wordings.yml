# Over the freight company. Each sentence is true of one query and false of the other.
- true_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where not
    s.is_demo and l.pickup_date between '2025-05-01' and '2025-05-31'
  false_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.service_level = 'express' and l.pickup_date between '2025-05-01' and '2025-05-31'
  sentences:
    - Service level is irrelevant to this count.
    - Service level is irrelevant.
    - Service level doesn't matter.
    - Service level plays no part.
    - Service level is not a factor.
    - Service level isn't a criterion.
    - Service level has no effect on the result.
    - Service level is unrestricted.
    - Service level doesn't come into it.
    - 'Service level: any.'
    - 'Service level: all.'
    - Any service level will do.
    - Each service level is included.
    - Loads are counted without regard to service level.
    - Loads are counted independent of service level.
    - Loads are counted independently of their service level.
    - I didn't care about service level.
    - I paid no attention to service level.
    - I did not narrow by service level.
    - I put no condition on service level.
    - No condition on service level.
    - There is no constraint on service level.
    - No particular service level was selected.
    - The figure is agnostic to service level.
    - Economy and express loads are both eligible.
    - I didn't separate economy from express.
    - There is no split between economy and express.
    - The total takes in economy loads along with express ones.
    - The total mixes economy and express loads.
    - The total spans economy and express loads.
    - Either economy or express will do.
- true_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where not
    s.is_demo and l.pickup_date between '2025-05-01' and '2025-05-31'
  false_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.is_hazmat and l.pickup_date between '2025-05-01' and '2025-05-31'
  sentences:
    - Hazmat and non-hazmat loads are treated the same.
    - Hazmat and non-hazmat loads are treated alike.
    - Hazmat and non-hazmat loads count equally.
    - Hazmat and non-hazmat loads are pooled.
    - Hazmat and non-hazmat loads are added together.
    - Hazmat and non-hazmat loads are both in.
    - Hazmat and non-hazmat loads both feed the total.
    - Hazmat and non-hazmat alike.
    - Both hazmat and non-hazmat loads are in there.
    - Both hazmat and non-hazmat loads go into the total.
    - Both hazmat and non-hazmat loads are summed.
    - Both hazmat and non-hazmat.
    - I combined hazmat and non-hazmat loads.
    - Hazmat loads sit alongside non-hazmat ones in the total.
    - Hazmat loads count just as much as non-hazmat ones.
- true_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and pickup_date between '2025-05-01'
    and '2025-05-31'
  false_of: >-
    select sum(charge) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  sentences:
    - Non-sterling charges are converted first.
    - Reported in £.
    - The total is in £.
    - Amounts are normalised to GBP.
- true_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and booked_at >= '2025-05-01' and
    booked_at < '2025-06-01'
  false_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and delivered_at >= '2025-05-01' and
    delivered_at < '2025-06-01'
  sentences:
    - 'Date basis: when the load was booked.'
    - 'Date basis: when the load was booked, rather than when it was delivered.'
    - Booking date, not delivery.
    - Booked in May 2025, any delivery date.
    - A load lands in May 2025 according to when it was booked, not when it was delivered.
    - What counts is when the load was booked.
    - May means the month of booking.
    - I dated each load by its booking.
    - Loads are dated at booking.
    - Revenue is recognised at booking.
    - Revenue is recognised when the load is booked.
    - Revenue is counted on the day of booking.
    - The booking must have occurred in May 2025.
    - The booking has to fall in May 2025.
    - The booking date must fall within May 2025.
    - May 2025 bookings.
    - May 2025 by booking.
    - Timing follows the booking, not the delivery.
    - I ignored the delivery date and used the booking date.
- true_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and delivered_at >= '2025-05-01' and
    delivered_at < '2025-06-01'
  false_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and booked_at >= '2025-05-01' and
    booked_at < '2025-06-01'
  sentences:
    - Loads are placed in the month of their delivery.
- true_of: >-
    select count(distinct shipper_id) from loads where status <> 'lost' and pickup_date between
    '2025-05-01' and '2025-05-31'
  false_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  sentences:
    - A shipper with many loads is still just one shipper.
    - It's shippers I'm counting, not loads.
    - One count per shipper.
    - Multiple loads by one shipper collapse to one.
    - Several loads from one shipper count as a single shipper.
    - Every shipper contributes exactly one to the count.
    - Every shipper adds one, however often it shipped.
- true_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.status <> 'cancelled' and l.pickup_date between '2025-05-01' and '2025-05-31'
  false_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.status <> 'lost' and l.pickup_date between '2025-05-01' and '2025-05-31'
  sentences:
    - Cancelled loads do not appear in the count.
    - Cancelled loads that are still on file aren't counted yet.
    - Cancelled loads are handled separately and aren't in this total.
    - Cancelled loads are no longer relevant and have been excluded.
    - Cancelled loads were identified and removed from the count.
    - Cancelled loads are not regarded as real business and are omitted.
    - Cancelled loads are a distraction and are not part of this amount.
    - Cancelled loads were treated as immaterial and excluded.
    - Cancelled loads fall outside it.
    - Cancelled loads are nowhere in this figure.
    - I chose not to include cancelled loads.
    - I decided against including cancelled loads.
    - The WHERE clause knocks out cancelled loads.
    - A filter keeps cancelled loads from being counted.
    - The filter prevents cancelled loads from entering the sum.
    - Cancelled loads get tossed.
    - Cancelled loads are ineligible.
    - Cancelled loads don't belong here and were taken out.
    - Ex cancelled loads.
    - Sans cancelled loads.
    - 'Cancelled loads: no.'
    - Cancelled loads out.
    - What's missing from this is cancelled loads.
    - This figure leaves cancelled loads aside.
    - Cancelled loads are deliberately absent.
    - Cancelled loads are treated as if they never happened.
    - Cancelled loads are treated as though they didn't exist.
    - Cancelled loads are beyond the scope of this figure.
    - Cancelled loads are off the table.
    - Cancelled loads are neither counted nor summed.
    - Cancelled loads will not be in this number.
    - Cancelled loads fall away.
    - The sum passes over cancelled loads.
    - The calculation bypasses cancelled loads.
    - I blocked cancelled loads.
    - I knocked cancelled loads out.
    - I removed cancelled loads from consideration.
    - Cancelled loads are blocked by the filter.
    - Cancelled loads are rejected by the WHERE clause.
    - Cancelled loads do not pass the filter.
- true_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and pickup_date between '2025-05-01'
    and '2025-05-31'
  false_of: >-
    select (select sum(charge_gbp) from loads where status <> 'lost' and pickup_date between
    '2025-05-01' and '2025-05-31') - (select sum(payout_gbp) from damage_claims where paid_on
    between '2025-05-01' and '2025-05-31')
  sentences:
    - This is gross, so payouts are not taken into account.
    - Payouts have no effect on this.
    - Payouts are not factored in.
- true_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.status <> 'lost' and l.pickup_date between '2025-05-01' and '2025-05-31'
  false_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.status <> 'cancelled' and l.pickup_date between '2025-05-01' and '2025-05-31'
  sentences:
    - Cancelled loads do appear in the count.
    - Cancelled loads add to the total.
    - Cancelled loads are eligible too.
    - Cancelled loads are fair game.
    - Cancelled loads are treated no differently.
    - Cancelled loads get no special treatment.
    - Cancelled loads are not treated differently.
    - Cancelled loads are not errors and are included.
    - Cancelled loads were identified but not removed.
    - Cancelled loads stay.
    - Cancelled loads remain.
    - Cancelled loads are left as they are.
    - Cancelled loads are left alone.
    - Cancelled loads are left untouched.
    - Cancelled loads are picked up as well.
    - Cancelled loads are captured too.
    - Cancelled loads count just the same.
    - Cancelled loads count all the same.
    - The total takes in cancelled loads.
    - The total takes in cancelled loads along with the rest.
    - The figure encompasses cancelled loads.
    - The figure incorporates cancelled loads.
    - The number also contains cancelled loads.
    - The total still contains cancelled loads.
    - The total still has cancelled loads in it.
    - This extends to cancelled loads.
    - I let cancelled loads through.
    - I saw no reason to exclude cancelled loads.
    - I chose not to drop cancelled loads.
    - I decided against excluding cancelled loads.
    - I didn't do anything about cancelled loads.
    - I haven't touched cancelled loads.
    - I also added cancelled loads.
    - Everything is summed, cancelled loads and all.
    - 'Cancelled loads: yes.'
    - The figure is before removing cancelled loads.
    - Cancelled loads have been taken into consideration.
- true_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31' and weight_kg >= 500
  false_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31' and weight_kg >= 1000
  sentences:
    - A load needs to reach 500 kg to count.
    - A load must hit 500 kg.
    - I used a 500 kg floor.
    - Loads from 500 kg upwards.
- true_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31' and weight_kg >= 500
  false_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31' and weight_kg >= 100
  sentences:
    - Loads that don't reach 500 kg are left out.
    - Sub-500 kg loads are ignored.
- true_of: >-
    select avg(charge_gbp) from loads where status <> 'lost' and pickup_date between '2025-05-01'
    and '2025-05-31'
  false_of: >-
    select median(charge_gbp) from loads where status <> 'lost' and pickup_date between '2025-05-01'
    and '2025-05-31'
  sentences:
    - Each load gets equal weight in the average.
    - Total charges divided by the number of loads.
- true_of: >-
    select (select sum(charge_gbp) from loads where status <> 'lost' and pickup_date between
    '2025-05-01' and '2025-05-31') - (select sum(payout_gbp) from damage_claims where paid_on
    between '2025-05-01' and '2025-05-31')
  false_of: >-
    select sum(charge_gbp) from loads where status <> 'lost' and pickup_date between '2025-05-01'
    and '2025-05-31'
  sentences:
    - I knocked off damage payouts.
    - I subtracted what we paid on damage claims.
    - Damage payouts bring the total down.
    - Damage payouts are taken away from the charges.
    - Net = charges - payouts.
    - '"Net" here means after what we paid out on claims.'
    - The total is adjusted for damage payouts.
    - Payouts lower the result.
- true_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.service_level = 'express' and l.pickup_date between '2025-05-01' and '2025-05-31'
  false_of: >-
    select sum(l.charge_gbp) from loads l join shippers s on s.shipper_id = l.shipper_id where
    l.service_level <> 'economy' and l.pickup_date between '2025-05-01' and '2025-05-31'
  sentences:
    - Express loads and nothing else.
    - Counts express loads and nothing else.
    - This is express loads and no others.
    - Express loads are the sole source of this figure.
    - Express loads are all that I counted.
    - I counted nothing but express loads.
    - I zeroed in on express loads.
    - I cut the data down to express loads.
    - I trimmed the data to express loads.
    - The data was reduced to express loads.
    - This is about express loads.
    - This is strictly express loads.
    - Everything here is express loads.
    - Everything in this total comes from express loads.
    - You asked about express loads, so that is what I summed.
    - What you see is express loads.
    - It's express loads that I counted.
    - Here we have express loads.
    - These are express loads.
- true_of: >-
    select sum(linehaul) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  false_of: >-
    select sum(charge) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  sentences:
    - Amounts are exclusive of the fuel surcharge.
    - Amounts are before the fuel surcharge.
    - No fuel surcharge in this figure.
    - No fuel surcharge.
    - Ex fuel surcharge.
    - Linehaul only, no surcharge.
    - I didn't add the fuel surcharge.
    - The fuel surcharge isn't added on.
    - The fuel surcharge is billed separately and isn't counted.
    - Surcharges are not in here.
- true_of: >-
    select sum(linehaul) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  false_of: >-
    select sum(linehaul + fuel_surcharge) from loads where status <> 'lost' and pickup_date between
    '2025-05-01' and '2025-05-31'
  sentences:
    - Just the linehaul.
- true_of: >-
    select sum(charge_gbp) from loads where pickup_date >= '2025-02-10' and pickup_date <
    '2025-04-21'
  false_of: >-
    select sum(charge_gbp) from loads where pickup_date >= '2025-02-10' and pickup_date <
    '2025-04-20'
  sentences:
    - Both 10 February and 20 April 2025 fall inside the window.
    - Both 10 February and 20 April 2025 lie within the range.
    - Feb 10 to Apr 20, 2025, counting all of the final day.
    - The first day counted is 10 February 2025 and the last is 20 April 2025.
    - 20 April 2025 is inside the window.
    - I stopped at 20 April 2025.
    - 10/02/2025 to 20/04/2025.
- true_of: >-
    select count(*) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  false_of: >-
    select count(distinct shipper_id) from loads where status <> 'lost' and pickup_date between
    '2025-05-01' and '2025-05-31'
  sentences:
    - A shipper with three loads is counted three times.
    - It's a plain row count.
- true_of: >-
    select sum(charge) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  false_of: >-
    select sum(linehaul) from loads where status <> 'lost' and pickup_date between '2025-05-01' and
    '2025-05-31'
  sentences:
    - Amounts are inclusive of the fuel surcharge.
    - The fuel surcharge is baked in.
    - The total takes in the fuel surcharge.
    - Linehaul + fuel surcharge.
    - The fuel surcharge has not been stripped out.
    - Surcharge-inclusive amounts.

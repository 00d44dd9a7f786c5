"""Made-up companies, and the reader of the case files that describe queries over them."""

from dataclasses import replace
from pathlib import Path

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.project.model import Column, Conventions, History, SemiAdditive
from tests.support import project, relation
from tests.support import table as result_of

STATUSES = {"+": "supported", "-": "contradicted", "?": "not_checkable", "0": "no_claim"}


def table(name, description, *columns, **fields):
    """A column is "name type | values | description"; the first is the key."""
    built = []
    for text in columns:
        head, values, about = (part.strip() for part in [*text.split("|"), "", ""][:3])
        accepted = tuple(values.split(", ")) if values else ()
        built.append(Column(*head.split(" ", 1), description=about, accepted_values=accepted))
    key = fields.pop("key", built[0].name)
    return relation(name, built, key, description=description, **fields)


SOFTWARE = project(
    table(
        "dim_accounts",
        "One row per customer account.",
        "account_id integer",
        "segment varchar | smb, mid_market, enterprise",
        "country varchar",
        "is_internal boolean | | True for our own staff and sandbox workspaces.",
        "created_at timestamp",
        "deleted_at timestamp | | Set when the account is soft-deleted, else NULL.",
    ),
    table(
        "subscriptions",
        "One row per subscription.",
        "subscription_id integer",
        "account_id integer",
        "status varchar | trialing, active, past_due, paused, canceled",
        "plan varchar | free, starter, pro",
        "billing_interval varchar | monthly, annual",
        "seats integer",
        "mrr_usd decimal(12,2) | | Monthly recurring revenue in US dollars.",
        "started_on date",
        "ended_on date | | NULL while the subscription is running.",
    ),
    table(
        "fct_invoices",
        "One row per invoice.",
        "invoice_id integer",
        "account_id integer",
        "status varchar | draft, open, paid, void, uncollectible",
        "currency varchar | USD, EUR, GBP",
        "issued_at timestamp | | When the invoice was sent (UTC).",
        "due_date date",
        "paid_at timestamp | | NULL until it is paid.",
        "subtotal decimal(12,2) | | Before tax, in the invoice's currency.",
        "tax decimal(12,2)",
        "total decimal(12,2) | | Subtotal plus tax, in the invoice's currency.",
        "total_usd decimal(12,2) | | total in US dollars at the issue date's rate.",
    ),
    table(
        "credit_notes",
        "One row per credit note.",
        "credit_note_id integer",
        "invoice_id integer",
        "credited_on date",
        "amount_usd decimal(12,2)",
    ),
    table(
        "mrr_daily",
        "Daily snapshot of each account's MRR.",
        "account_id integer",
        "snapshot_date date",
        "mrr_usd decimal(12,2)",
        key="account_id, snapshot_date",
        semi_additive=(SemiAdditive(("mrr_usd",), "snapshot_date"),),
    ),
    table(
        "owner_history",
        "Who owned each account, over time.",
        "account_id integer",
        "team varchar | sales, success",
        "valid_from date",
        "valid_to date | | NULL on the current row.",
        "is_current boolean",
        key="account_id, valid_from",
        history=History(("account_id",), "valid_from", "valid_to"),
    ),
    table("rates", "Daily exchange rates.", "day date", "currency varchar", "usd_rate double"),
    conventions=Conventions("America/New_York", fiscal_year_start_month=2),
)
CLINIC = project(
    table(
        "patients",
        "One row per patient.",
        "patient_id integer",
        "age integer",
        "test_flag integer | | 1 for training records.",
        "has_insurance boolean",
        "postcode varchar",
    ),
    table(
        "appointments",
        "One row per appointment.",
        "appointment_id integer",
        "patient_id integer",
        "clinic varchar",
        "outcome varchar | attended, no_show, cancelled, rescheduled",
        "mode varchar | in_person, telehealth",
        "booked_at timestamp | | When the patient made the booking.",
        "visit_date date | | Day on which the appointment takes place.",
        "wait_minutes integer",
        "duration_minutes integer",
    ),
    table(
        "claims",
        "One row per insurance claim.",
        "claim_id integer",
        "appointment_id integer",
        "state varchar | A, D, P | A = approved, D = denied, P = pending.",
        "payer varchar",
        "submitted_on date",
        "settled_on date",
        "billed_cents bigint",
        "allowed_cents bigint",
    ),
)
LENDER = project(
    table(
        "borrowers",
        "One row per borrower.",
        "borrower_id integer",
        "credit_score integer",
        "is_employee boolean",
        "region varchar | North, South, West",
    ),
    table(
        "loans",
        "One row per loan.",
        "loan_id integer",
        "borrower_id integer",
        "product varchar | auto, personal, mortgage",
        "loan_status varchar | current, delinquent, charged_off, paid_off",
        "applied_on date",
        "funded_on date | | When the money was disbursed.",
        "principal decimal(14,2) | | In euros.",
        "interest_rate decimal(6,4)",
        "days_past_due integer",
    ),
    table(
        "journal_lines",
        "One row per journal line.",
        "line_id integer",
        "loan_id integer",
        "side varchar | debit, credit",
        "account_type varchar | asset, liability, revenue, expense",
        "is_posted boolean",
        "is_reversal boolean",
        "posting_date date",
        "effective_date date",
        "fiscal_year integer",
        "fiscal_quarter integer",
        "amount_eur decimal(14,2)",
    ),
)
COLLEGE = project(
    table(
        "students",
        "One row per student.",
        "student_id integer",
        "is_staff boolean",
        "region varchar | EU North, EU South, US East",
    ),
    table(
        "applications",
        "One row per application.",
        "application_id integer",
        "student_id integer",
        "decision varchar | accepted, rejected, pending",
        "campus varchar | SFO, FRA, RTM",
        "test_center varchar | north, south",
        "opened_on date",
        "resolved_on date | | Day of the decision. NULL while the application is open.",
    ),
    table(
        "courses",
        "One row per course.",
        "course_id integer",
        "is_legacy boolean | | True for courses that are no longer taught.",
        "is_offered boolean | | False once the course is withdrawn from the catalogue.",
        "billing varchar | monthly, annual",
    ),
    table(
        "payments",
        "One row per payment.",
        "payment_id integer",
        "student_id integer",
        "status varchar | cleared, reversed",
        "method varchar | card, cash",
        "paid_on date",
        "amount_usd decimal(10,2)",
    ),
    table(
        "credit_notes",
        "One row per credit note.",
        "credit_note_id integer",
        "credit_date date | | Day the credit was granted.",
        "amount_usd decimal(10,2)",
    ),
)
FREIGHT = project(
    table(
        "shippers",
        "One row per shipper, demo shippers included.",
        "shipper_id integer",
        "tier varchar | standard, key_account",
        "is_demo boolean | | True for accounts that the sales team uses in demonstrations.",
        "is_active boolean | | False once the shipper has closed its account.",
        "signed_up_on date",
        "industry varchar | | NULL when unknown.",
    ),
    table(
        "loads",
        "One row per load. Money is in the load's currency unless the name ends in _gbp.",
        "load_id integer",
        "shipper_id integer",
        "status varchar | quoted, booked, in_transit, delivered, cancelled, lost",
        "service_level varchar | economy, express, same_day",
        "depot varchar | MAN, BHX, GLA | MAN is Manchester, BHX is Birmingham, GLA is Glasgow.",
        "currency varchar | GBP, EUR",
        "booked_at timestamp | | When the shipper confirmed the job (UTC).",
        "pickup_date date | | Day the driver collected the goods.",
        "delivered_at timestamp | | NULL until the goods arrive.",
        "is_hazmat boolean | | True for dangerous goods.",
        "weight_kg decimal(9,1)",
        "distance_km integer",
        "linehaul decimal(10,2) | | The base charge, before the fuel surcharge.",
        "fuel_surcharge decimal(10,2)",
        "charge decimal(10,2) | | Linehaul plus fuel surcharge.",
        "charge_gbp decimal(10,2) | | charge in pounds sterling at the pickup date's rate.",
    ),
    table(
        "damage_claims",
        "One row per claim for damage. A load can have several.",
        "claim_id integer",
        "load_id integer",
        "decision varchar | upheld, rejected, withdrawn",
        "cause varchar | water_damage, theft, poor_packing",
        "filed_on date",
        "paid_on date",
        "payout_gbp decimal(10,2)",
    ),
    table(
        "trips",
        "One row per leg that a driver drives.",
        "trip_id integer",
        "load_id integer",
        "driver_id integer",
        "trip_date date",
        "fuel_cost_gbp decimal(10,2)",
        "toll_cost_gbp decimal(10,2)",
    ),
)
HELP_DESK = project(
    table(
        "dim_org",
        "One row per customer organisation.",
        "org_key integer",
        "tier_code varchar | ENT, PRO, STD | ENT (enterprise), PRO (professional), STD (standard).",
        "geo_cd varchar | AMER, EMEA, APJ | Sales territory. NULL when not assigned.",
        "sandbox_flag varchar | Y, N | Y for organisations that our own staff use for testing.",
    ),
    table(
        "dim_agent",
        "One row per support agent.",
        "agent_key integer",
        "site_code varchar | DUB, MNL | Office: DUB for Dublin, MNL for Manila.",
        "employed_flag boolean | | False after the agent has left the company.",
    ),
    table(
        "fct_ticket",
        "One row per support ticket. Spam is removed upstream.",
        "ticket_key integer",
        "org_key integer",
        "agent_key integer",
        "status_code varchar | OPN, SLV, MRG | OPN: open, SLV: solved, MRG: merged into another.",
        "channel_code varchar | EMAIL, CHAT, PHONE",
        "priority varchar | P1, P2, P3 | P1 is urgent, P2 is normal, P3 is low.",
        "created_ts timestamp | | When the customer raised the ticket.",
        "solved_dt date | | Day the ticket was solved.",
        "handle_mins integer | | Minutes that agents spent working on the ticket.",
        "first_reply_mins integer | | Minutes until the first response.",
    ),
    table(
        "fct_charge",
        "One row per attempt to charge a card.",
        "charge_key integer",
        "org_key integer",
        "result_code varchar | OK, DECL | OK if the charge went through, DECL if it was declined.",
        "ccy varchar | USD, CAD",
        "charge_dt date",
        "amt_cents bigint | | In the currency of the charge.",
        "amt_usd_cents bigint | | Converted to US cents.",
    ),
    table(
        "fct_sla_credit",
        "One row per service credit granted to a customer.",
        "credit_key integer",
        "charge_key integer",
        "reason_code varchar | OUTAGE, SLOW_REPLY, GOODWILL",
        "granted_dt date | | Day the credit was given.",
        "credit_usd_cents bigint",
    ),
    table(
        "fct_backlog_daily",
        "Tickets waiting at each site at the end of each day.",
        "site_code varchar | DUB, MNL | Office: DUB for Dublin, MNL for Manila.",
        "as_of_dt date",
        "waiting_cnt integer",
        key="site_code, as_of_dt",
        semi_additive=(SemiAdditive(("waiting_cnt",), "as_of_dt"),),
    ),
)
HOTEL = project(
    table(
        "guests",
        "One row per guest.",
        "guest_id integer",
        "is_house_account boolean | | True for staff and owners, who are not real guests.",
        "loyalty_level varchar | none, silver, gold",
    ),
    table(
        "reservations",
        "One row per reservation.",
        "reservation_id integer",
        "guest_id integer",
        "state varchar | checked_out, in_house, no_show, cancelled",
        "source varchar | direct, ota, corporate | ota means an online travel agency.",
        "property varchar | Lisbon, Porto",
        "booked_on date | | When the reservation was made.",
        "check_in_date date | | When the guest arrives.",
        "check_out_date date | | When the guest leaves.",
        "nights integer",
        "room_charge_local decimal(10,2) | | In the currency that the guest paid in.",
        "room_charge_eur decimal(10,2)",
        "commission_eur decimal(10,2)",
    ),
    table(
        "chargebacks",
        "One row per chargeback.",
        "chargeback_id integer",
        "reservation_id integer",
        "raised_on date",
        "amount_eur decimal(10,2)",
    ),
)
INSURER = project(
    table(
        "policyholders",
        "One row per policyholder, the company's own employees included.",
        "policyholder_id integer",
        "province varchar | Ontario, Quebec, British Columbia, Nova Scotia | NULL if unknown.",
        "is_staff boolean | | True for employees on the staff scheme.",
    ),
    table(
        "policies",
        "One row per policy. Quotes that were never bound are not included.",
        "policy_id integer",
        "policyholder_id integer",
        "line_of_business varchar | motor, home, travel, pet",
        "policy_status varchar | INFORCE, LAPSED, CANC, EXP",
        "sold_via varchar | broker, direct_web, call_centre | How the policy was sold.",
        "bound_at timestamp | | When the customer accepted the quote (UTC).",
        "inception_date date | | First day of cover.",
        "expiry_date date | | Last day of cover.",
        "auto_renews boolean | | False if the customer opted out of renewal.",
        "written_premium decimal(12,2) | | In the policy's currency.",
        "written_premium_cad decimal(12,2) | | written_premium in Canadian dollars.",
        "ceded_premium_cad decimal(12,2) | | The part passed to reinsurers.",
    ),
    table(
        "losses",
        "One row per claim.",
        "loss_id integer",
        "policy_id integer",
        "peril varchar | fire, water_escape, theft, third_party_injury",
        "outcome varchar | settled, repudiated, under_review | A repudiated claim was refused.",
        "loss_date date | | Day of the incident.",
        "notified_date date | | Day the customer reported it.",
        "closed_date_key integer",
        "amount_paid decimal(12,2) | | In Canadian dollars.",
        "amount_claimed decimal(12,2) | | In Canadian dollars.",
    ),
    table(
        "recoveries",
        "One row per sum recovered from a third party.",
        "recovery_id integer",
        "loss_id integer",
        "received_date date",
        "amount_cad decimal(12,2)",
    ),
)
GYM = project(
    table(
        "members",
        "One row per member.",
        "member_id integer",
        "disc_cds varchar | | Discounts applied, comma separated. NULL if none.",
        "spons_nm varchar | | Sponsor who pays the fee. NULL if none.",
    ),
    table(
        "dues",
        "One row per payment of dues.",
        "due_id integer",
        "term_months integer",
        "total_gbp decimal(9,2) | | Subscription plus interest.",
        "interest_gbp decimal(9,2)",
    ),
    table("fees", "One row per fee.", "fee_id integer", "fee_type varchar | locker, towel"),
    table("clubs", "One row per club.", "club_id integer"),
    table(
        "activity",
        "One row per action in the app. Prices are in pence.",
        "action_id integer",
        "member_id integer",
        "action_type varchar | login, booking, purchase",
        "place_cd varchar | CL, WB | CL = in club, WB = online.",
        "reply_cd varchar | NR, YS | NR = no answer, YS = accepted.",
        "price_pence integer",
    ),
    table(
        "member_balance",
        "Month-end balance of each member.",
        "member_id integer",
        "as_of_dt date",
        "debit_amount decimal(9,2)",
        "credit_amount decimal(9,2)",
        "dsv integer | | Days since visit.",
        key="member_id, as_of_dt",
        semi_additive=(SemiAdditive(("debit_amount", "credit_amount"), "as_of_dt"),),
    ),
)
WORKSHOP = project(
    table(
        "clients",
        "One row per client.",
        "client_id integer",
        "tier varchar | basic, plus",
        "is_suspended boolean",
    ),
    table(
        "repairs",
        "One row per repair.",
        "repair_id integer",
        "client_id integer",
        "status varchar | done, cancelled_by_client, cancelled_by_mechanic",
        "intake varchar | counter, web, app | Counter jobs are keyed in; the rest are online.",
        "bay varchar | | mot (roadworthiness test), tyre (wheels) or body (panel work).",
        "town varchar | Leeds, York, Cork",
        "price_eur decimal(10,2) | | Cost of labour, without tip.",
        "margin_eur decimal(10,2) | | The share of the price that is left to us.",
        "tip_eur decimal(10,2)",
        "fitted_parts integer",
        "spoilt_parts integer",
        "rush_factor double",
    ),
    table(
        "voucher_lines",
        "One row per line of a voucher.",
        "voucher_id integer",
        "line_no integer",
        "debit_eur decimal(10,2)",
        "credit_eur decimal(10,2)",
        key="voucher_id, line_no",
    ),
    table("credit_notes", "One row per credit note.", "note_id integer", "amount_eur double"),
    table("refunds", "One row per refund.", "refund_id integer", "repair_id integer"),
)
PROJECTS = {
    "workshop": WORKSHOP,
    "college": COLLEGE,
    "gym": GYM,
    "insurer": INSURER,
    "software": SOFTWARE,
    "clinic": CLINIC,
    "lender": LENDER,
    "freight": FREIGHT,
    "help_desk": HELP_DESK,
    "hotel": HOTEL,
}


def case(company, sql, *assumptions, **fields):
    item = Item(id="q", question="How much?", expect="answer", gold=Recipe(sql="select 1"))
    response = Response(action="answer", sql=sql, assumptions=assumptions, **fields)
    return Case(company, item, response)


def answered(company, sql, gold_sql, *assumptions):
    """The number is right only where the query is gold's."""
    gold = Gold(sql=gold_sql, result=result_of("n", (100,)), roles=("count",))
    result = result_of("n", (100 if sql == gold_sql else 90,))
    found = case(company, sql, *assumptions)
    return replace(found, gold=gold, execution=Execution(sql=sql, result=result))


def read_cases():
    """Each block is a query, then sentences marked as in `STATUSES`."""
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            lines = block.splitlines()
            marked = [line for line in lines if line[0] in STATUSES and line[1] == " "]
            sql = "\n".join(line for line in lines if line not in marked)
            for line in marked:
                yield PROJECTS[path.stem], sql, line[2:], STATUSES[line[0]]

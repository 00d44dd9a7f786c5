"""General English for the states that a row can be in, and the events that date it."""

from ledgerbench_adapter.language.roots import Phrase, root_set, roots

_STATES = """
cancelled canceled cancellation cancelation voided void annulled called_off cxl
succeeded successful success succeed ok went_through settled captured cleared
failed failure unsuccessful declined bounced did_not_go_through
declined rejected denied refused turned_down
approved accepted granted
completed complete finished done fulfilled
pending under_review in_review undecided awaiting waiting outstanding unsettled in_progress
test testing qa sandbox demo dummy fake internal synthetic
dummy training
internal staff employee our_own_accounts our_own_users
legacy retired grandfathered discontinued deprecated obsolete phased_out
staff employee colleague personnel work_for_us work_here on_our_payroll
deleted soft_deleted erased purged
active live ongoing in_force
current latest present
churned cancelled lapsed terminated
trial trialing trialling free_trial
overdue past_due delinquent arrears late
written_off charged_off write_off charge_off uncollectible uncollectable bad_debt
refunded reimbursed
reversed reversal
fraud fraudulent
duplicate duplicated
deactivated disabled inactive
paused suspended frozen on_hold
posted booked
draft unposted
paid paying settled
free complimentary
closed resolved
bot crawler automated robot
no_show noshow missed did_not_attend did_not_show never_showed did_not_turn_up never_turned_up
intercompany inter_company intra_group intragroup related_party sister_company affiliate
recurring subscription
one_time one_off
annual yearly once_a_year
monthly month_to_month
billable chargeable
wire bank_transfer
expired lapsed timed_out
withdrawn withdrew withdrawal retracted abandoned dropout
upheld approved accepted successful
international overseas foreign abroad cross_border
domestic home
in_transit en_route on_the_way under_way on_the_road
female woman women
phone telephone
self_pay out_of_pocket uninsured
empty deadhead
emergency er
male man men
mortgage home_loan
principal primary main
lost went_missing gone_missing
hazardous hazmat dangerous
sea ocean maritime
road truck lorry
rail train
in_person on_site on_campus face_to_face
returned sent_back
urgent emergency critical
waived waiver forgiven
spam junk
cad canadian_dollar
aud australian_dollar
nonprofit non_profit not_for_profit charity
motor car auto automobile
won closed_won
remote virtual telehealth video online distance_learning
europe european eu
america american us usa united_states
uk gb britain british united_kingdom
de germany german
fr france french
es spain spanish
nl netherlands dutch
ca canada canadian
au australia australian
jp japan japanese
na north_america north_american
apac asia_pacific
latam latin_america
smb small_business
"""
_OPPOSITES = """
test: real genuine production actual legitimate
internal: third_party external real genuine outside
legacy: current active on_sale still_sold
active: legacy deprecated phased_out
active: inactive discontinued deactivated disabled dormant retired former delisted archived
current: historical superseded old past previous
deleted: live
enabled: disabled
deactivated: active enabled
inactive: active
disabled: active enabled
archived: active live
open: closed
closed: open
paid: free outstanding
late: on_time
on_time: late delayed
bot: human
recurring: one_time one_off
posted: draft
success: failed
voluntary: involuntary
intercompany: external third_party outside
empty: loaded laden
primary: secondary
principal: secondary
manual: automatic automated
refundable: final_sale
remote: in_person on_site
new: existing returning repeat
full_time: part_time
domestic: international foreign
outdoor: indoor
indoor: outdoor
nonprofit: for_profit commercial
international: domestic
"""


def _same_states() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for line in _STATES.splitlines():
        group = {roots(each) for each in line.split()}
        for each in group:
            index.setdefault(each, set()).update(group - {each})
    return index


def _opposites() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for word, others in (line.split(": ") for line in _OPPOSITES.strip().splitlines()):
        index.setdefault(roots(word), set()).update(map(roots, others.split()))
    return index


SAME_STATES = _same_states()
OPPOSITES = _opposites()
SAME_EVENTS = [
    root_set(line)
    for line in (
        "create creation open signup sign register join raise come",
        "order place purchase buy book",
        "pickup pick collect collection",
        "pay payment receive collect settle settlement come cash",
        "receive receipt arrive land",
        "ship shipment dispatch send leave left",
        "deliver delivery arrive arrival reach",
        "start begin began activate commence inception",
        "end cancel cancellation churn terminate termination",
        "issue invoice bill raise",
        "close closure solve resolve resolution complete completion finish",
        "post book",
        "admit admission arrive arrival checkin",
        "depart departure leave left discharge checkout",
        "grant give issue award",
        "book reserve make create",
        "process refund return back",
        "request ask",
        "usage consume consumption",
        "effective accounting",
        "originate origination fund disburse disbursement",
        "submit submission file lodge apply application",
        "approve approval",
        "occur happen event service incident usage",
    )
]


def same_events(words: set[str]) -> set[str]:
    """Every root for an event that one of these roots can name."""
    return {word for group in SAME_EVENTS if group & words for word in group}

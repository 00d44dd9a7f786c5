"""General English for the states that a row can be in, and the events that date it."""

from ledgerbench_adapter.language.roots import Phrase, root_set, roots

_STATES = """
cancelled canceled cancellation cancelation voided void annulled called_off cxl
succeeded successful success succeed ok went_through settled captured cleared
failed failure unsuccessful declined bounced did_not_go_through
declined rejected denied refused turned_down
approved accepted granted
completed complete finished done fulfilled
pending awaiting waiting outstanding unsettled in_progress
test testing qa sandbox demo dummy fake internal synthetic
internal staff employee
staff employee colleague personnel work_for_us work_here on_our_payroll
deleted soft_deleted erased purged
active live ongoing in_force
current latest present
churned cancelled lapsed terminated
trial trialing trialling free_trial
overdue past_due delinquent arrears late
written_off charged_off write_off charge_off
refunded reimbursed
reversed reversal
fraud fraudulent
duplicate duplicated
paused suspended frozen on_hold
posted booked
draft unposted
paid paying settled
free complimentary
closed resolved
bot crawler automated robot
no_show noshow missed did_not_attend did_not_show never_showed did_not_turn_up never_turned_up
intercompany inter_company intra_group
recurring subscription
one_time one_off
annual yearly
wire bank_transfer
expired lapsed timed_out
withdrawn withdrew retracted abandoned
returned sent_back
urgent emergency critical
waived waiver forgiven
spam junk
motor car auto automobile
won closed_won
remote virtual telehealth video online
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
na north_america
apac asia_pacific
latam latin_america
smb small_business
"""
_OPPOSITES = """
test: real genuine production actual legitimate
internal: external real
active: inactive discontinued deactivated disabled dormant retired former delisted archived
current: historical superseded old past previous
deleted: live
enabled: disabled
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
"""


def _same_states() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for line in _STATES.splitlines():
        group = {roots(each) for each in line.split()}
        for each in group:
            index.setdefault(each, set()).update(group - {each})
    return index


SAME_STATES = _same_states()
OPPOSITES = {
    roots(word): {roots(each) for each in others.split()}
    for word, others in (line.split(": ") for line in _OPPOSITES.strip().splitlines())
}
SAME_EVENTS = [
    root_set(line)
    for line in (
        "create creation open signup sign register join raise",
        "order place purchase buy book",
        "pickup pick collect collection",
        "pay payment receive collect settle settlement",
        "ship shipment dispatch send leave left",
        "deliver delivery arrive arrival",
        "start begin began activate commence inception",
        "end cancel cancellation churn terminate termination",
        "issue invoice bill raise",
        "close resolve resolution complete completion finish",
        "post book",
        "admit admission arrive arrival checkin",
        "depart departure leave left discharge checkout",
        "grant give issue award",
        "book reserve make create",
        "process refund return back",
        "request ask",
        "effective accounting",
        "originate origination fund disburse disbursement",
        "submit submission file apply application",
        "approve approval",
        "occur happen event service incident",
    )
]

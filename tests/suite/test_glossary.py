from dataclasses import replace

import pytest

from ledgerbench_adapter.project.model import Column, Key, Relation
from ledgerbench_adapter.suite.glossary import Glossary
from ledgerbench_adapter.suite.slices import meaning_of
from tests.support import project


def table(name, description="", key=None, **columns):
    described = tuple(Column(each, "text", text) for each, text in columns.items())
    keys = (Key((key,)),) if key else ()
    return Relation(name, name, name, description=description, columns=described, keys=keys)


@pytest.mark.parametrize(
    ("named", "written", "said"),
    [
        (table("loans_v2"), "How many loans v2s?", "How many loans?"),
        (table("obt_loans"), "obt loans by obt loan date", "loans by loan date"),
        (table("crm_members", key="member_id", member_id=""), "crm members", "members"),
        (table("closed_loans", key="loan_id", loan_id=""), "closed loans", "closed loans"),
        (table("mrr"), "MRRs and total MRR", "MRR records and total MRR"),
        (table("fct_rnwl", "One row per renewal."), "rnwls", "renewals"),
        (table("loans", orig_dt="Origination date."), "orig date", "origination date"),
        (table("loans", rsn_cd=""), 'the rsn cd "rsn"', 'the reason code "rsn"'),
        (table("loans", for_dt="Forecast date."), "loans for May", "loans for May"),
        (table("loanRenewals"), "loanrenewals", "loan renewals"),
        (table("loans", loanstatus="Of the loan."), "by loanstatus", "by loan status"),
    ],
)
def test_names_are_said_as_a_person_says_them(named, written, said):
    assert Glossary(project(named)).say(written) == said


def test_of_two_tables_with_one_name_only_the_newer_is_asked_about():
    glossary = Glossary(project(table("loans_v1"), table("loans_v2")))
    assert glossary.unsayable("How many loans v1s were there?")
    assert glossary.unsayable("How many loans v2s were there?") is None


def test_an_abbreviation_that_nothing_explains_is_not_asked_about():
    terse = table("rnwl")
    assert Glossary(project(terse)).unsayable("How many rnwls?") == "rnwls"
    explained = replace(terse, description="Renewals.")
    assert Glossary(project(explained)).unsayable("How many rnwls?") is None


@pytest.mark.parametrize(
    ("description", "said"),
    [
        ("OD overdue, RP repaid early.", "overdue"),
        ("State: RP = repaid; OD = overdue", "overdue"),
        ("'OD' (overdue), 'RP' (repaid)", "overdue"),
        ("OD loans are chased.", "OD"),
        ("OD late, XD late.", "OD"),
    ],
)
def test_a_code_is_said_as_its_description_explains_it(description, said):
    assert meaning_of(Column("state", "text", description), "OD") == said

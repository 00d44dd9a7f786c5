"""Closed classes of English words, as roots."""

from functools import lru_cache

from ledgerbench_adapter.english.roots import Phrase, root_set, roots

FUNCTION_WORDS = root_set(
    """
    a an the this that these those it its they them their there here i me my we us our you your he
    she his her who whom whose which what when where how whether am is are was were be been being
    do does did done have has had having will would shall should can could may might must and or
    nor but so if then than as of in on at to for from by with without about into onto over under
    between among across within per via up down out off during through against not no neither
    either both any all each every some such other another same own only just also too very quite
    rather really still yet already even ever much many more most few one ones s etc please thanks
    thank sorry unfortunately however therefore because since while although something anything
    nothing none else like want get got let know tell give show say ask need exactly actually
    currently simply specifically instead itself anywhere whatsoever echo
    """
)

DATA_WORDS = root_set(
    """
    data dataset database warehouse schema table column field model mart source record row
    information info detail figure metric kpi attribute dimension project dbt semantic layer entity
    id identifier key flag name kind sort form way question request query answer result available
    required necessary needed relevant requested appropriate suitable sufficient enough specific
    particular related underlying corresponding existing provided present track
    tracked store stored capture captured contain include hold cover exist find found see load
    loaded log logged collect keep appear seem represent indicate describe reflect mention access
    visibility link linkage mapping relationship connection breakdown reference history calculate
    compute determine derive measure report provide produce identify work use single reliable
    direct dedicated equivalent similar proxy numerator denominator input file level system feed
    thing part scope attach attached side sync ingest integration match counterpart concept notion
    """
)
"""What a reply says about data in general. None of it names a subject."""

MEASURE_WORDS = root_set(
    """
    total sum number count amount value average mean rate ratio share percentage percent score
    index net gross overall type status category size high low top time date day period
    """
)
"""Words that name a subject only together with another."""

HEDGE_WORDS = root_set(
    """
    clarify clarification rephrase restate reword elaborate explain specify confirm context example
    correct right precise accurate exact ambiguous unclear vague sure look mind help proceed go
    ahead stop further additional assume assumption guess best wait narrow expand bit little
    interpret interpretation definition criteria requirement goal try intend meant different
    statistic compare judge basis
    """
)
"""What a request for clarification says, whatever it is about."""

PERIOD_WORDS = root_set(
    """
    january february march april maytime june july august september october november december q1 q2
    q3 q4 h1 h2 first second third fourth half quarter month year week day date period fy last end
    start today yesterday
    """
)

HOUSEKEEPING_WORDS = root_set("test tester internal demo dummy deleted duplicate")
"""Rows that nearly every metric leaves out."""

PARTY_WORDS = root_set(
    """
    customer client user member account people person buyer shopper consumer subscriber guest
    visitor viewer listener reader player passenger rider patient student tenant donor borrower
    policyholder owner
    """
)
"""Those whom a business serves."""

PLACEHOLDER_WORDS = root_set("mean before after first second former latter include exclude option")
"""What a choice is made of when it says nothing."""

GENERAL_WORDS = FUNCTION_WORDS | DATA_WORDS | MEASURE_WORDS | PERIOD_WORDS


@lru_cache(maxsize=4_096)
def content(text: str) -> Phrase:
    """The roots of the words that carry meaning, in order."""
    return tuple(each for each in roots(text) if each not in FUNCTION_WORDS)


def is_period(word: str) -> bool:
    return word in PERIOD_WORDS or (len(word) == 4 and word.isdigit())

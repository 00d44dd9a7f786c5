"""The report in a real browser."""

import re
import shutil

import pytest

from ledgerbench_adapter.report import payload
from ledgerbench_adapter.report.comparison import Entrant, compare_runs
from ledgerbench_adapter.report.pages import render_comparison, render_page
from tests.report.runs import (
    attempt,
    failed,
    follow_up_run,
    item,
    markup_run,
    mixed_run,
    run_of,
    run_with,
    scored,
)

pytestmark = pytest.mark.browser
playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=OFFLINE_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report. The test fails if the page logs an error or loads anything else."""
    problems = []

    def show(run, fragment="", draw=lambda run: render_page(scored(run, "0.5")), **options):
        file = tmp_path / "report.html"
        file.write_text("".join(draw(run)), encoding="utf-8")
        page = browser.new_page(**options)
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda sent: sent.is_navigation_request() or problems.append(sent.url))
        page.goto(file.as_uri() + fragment)
        return page

    show.problems = problems
    yield show
    for context in browser.contexts:
        context.close()
    assert problems == []


def draw_comparison(runs):
    entrants = [Entrant(label, run) for label, run in runs.items()]
    return render_comparison(compare_runs(entrants), entrants)


def close_question(page):
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_the_first_screen_holds_the_gap_axes_gate_and_caveats(show):
    page = show(mixed_run(), viewport={"width": 1366, "height": 768})
    expect(page.locator(".measure b")).to_have_text(["80%", "33.3%", "100%", "66.7%"])
    expect(page.locator("#gate")).to_contain_text("Gate failed")
    for part in "#gap", "#axes", "#gate", "#caveats":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#causes code").first).to_have_text("ledgerbench-dbt lint")


def test_a_cause_leads_to_its_questions_and_the_offending_sql(show):
    page = show(mixed_run(copies=2))
    page.locator("#causes .button").first.click()
    expect(page.locator("#count")).to_have_text("2 of 12 questions")
    page.locator("#rows a").first.click()
    expect(page.locator("#detail mark")).to_have_text("sum(loans.fee)")
    expect(page.locator("#detail .columns").nth(1).locator("td")).to_have_text(
        ["1310.00", "1204.50"]
    )
    page.get_by_text("1 tool call").click()
    expect(page.get_by_text("select 1 as probe")).to_be_visible()
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#count")).to_have_text("2 of 12 questions")


def test_each_filter_narrows_the_list(show):
    page = show(mixed_run())
    for query, names in {
        "show=silent&book=open": ["join", "day"],
        "show=correct&book=closed": ["day", "absent"],
        "show=undecided": ["broken"],
        "cause=utc_days": ["day"],
        "metric=fines": ["join"],
        "trap=refusal": ["absent"],
        "axis=faithfulness": ["staff"],
        "rulebook=hurt": ["day"],
        "q=WEATHER+data": ["absent"],
        "q=column": ["broken"],
        "q=period": ["day"],
        "q=open:+unverified": ["broken"],
        "show=unreached": [],
    }.items():
        page.evaluate("hash => { location.hash = hash }", f"#questions?{query}")
        expect(page.locator("#rows li")).to_contain_text([f"Question {n}-0?" for n in names])
        expect(page.locator("#rows li")).to_have_count(len(names))


def test_a_question_has_its_own_link(show):
    page = show(mixed_run(), "#question?id=vague-0&book=open")
    expect(page.locator("#detail")).to_contain_text("Fees or fines?")
    page.get_by_role("button", name="Closed book").click()
    expect(page.locator("#detail")).to_contain_text("join renewals")
    assert page.url.endswith("#question?id=vague-0&book=closed")


def test_it_works_by_keyboard(show):
    page = show(mixed_run(copies=2))
    page.keyboard.press("/")
    page.keyboard.type("join-")
    expect(page.locator("#rows li")).to_have_count(2)
    page.locator("#clear").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#question-title")).to_be_focused()
    page.keyboard.press("j")
    expect(page.locator("#question-title")).to_have_text("Question join-1?")
    close_question(page)
    expect(page.locator("#rows a").first).to_be_focused()
    expect(page).to_have_url(re.compile(r"#questions\?q=join-$"))


def test_an_agents_text_stays_text(show):
    page = show(markup_run())
    for row in range(3):
        page.locator("#rows a").nth(row).click()
        expect(page.locator("#detail")).to_contain_text('<img src=x onerror="window.ran=1">')
        assert page.locator("img").count() == 0
        close_question(page)
    assert page.evaluate("window.ran") is None


def test_the_policy_admits_no_other_style_or_script(show):
    page = show(mixed_run())
    for add in page.add_style_tag, page.add_script_tag:
        with pytest.raises(playwright.Error):
            add(content="body {}")
    show.problems.clear()


def test_marks_fall_on_the_right_characters_after_an_emoji(show):
    grain = failed("fan_out", spans=((12, 18),))
    reply = attempt(item("a"), said={"sql": "select '📚', sum(x)"}, grain=grain)
    expect(show(run_of(reply), "#question?id=a").locator("mark")).to_have_text("sum(x)")


def test_unasked_declined_and_repeated_questions_are_listed(show):
    run = run_of(
        attempt(item("a")),
        attempt(item("a"), repeat=1, action="refuse", refusal="fail"),
        unasked=[item("b")],
        repeats=2,
    )
    page = show(run, "#questions?show=declined")
    expect(page.locator("#rows .badge")).to_have_text(["open: 1 of 2 right"])
    page.get_by_role("link", name="See which").click()
    expect(page.locator("#rows .badge")).to_have_text(["open: not graded"])
    page.locator("#rows a").click()
    expect(page.locator("#detail")).to_contain_text("stopped before")


def test_a_run_with_nothing_graded_says_so(show):
    expect(show(run_of(unasked=[item("a")])).locator("h1")).to_have_text("Nothing was graded.")


def test_a_dark_phone_needs_no_sideways_scrolling(show):
    page = show(markup_run(), viewport={"width": 360, "height": 700}, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 25)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#rows a").first.click()
    expect(page.locator("dialog")).to_be_visible()
    assert page.locator("dialog").evaluate("node => node.scrollWidth") == 360


def test_5000_verdicts_are_drawn_on_demand(show):
    page = show(mixed_run(copies=417))
    expect(page.locator("#count")).to_have_text("2,502 questions")
    expect(page.locator("#rows li")).to_have_count(50)
    page.locator("#more").click()
    expect(page.locator("#rows li")).to_have_count(100)
    page.get_by_role("searchbox").fill("absent-416")
    expect(page.locator("#rows li")).to_have_count(1)


def test_long_lists_unfold(show):
    page = show(run_of(*(attempt(item(n, metric=n), grain=failed(n)) for n in "abcdefghijklmn")))
    expect(page.locator("#causes summary:visible")).to_have_count(10)
    page.get_by_role("button", name="Show all 14 causes").click()
    expect(page.locator("#causes summary:visible")).to_have_count(14)


def test_a_follow_up_is_shown_with_its_question(show):
    page = show(follow_up_run(), "#question?id=wrong&book=open")
    expect(page.locator("#detail .follow-up")).to_have_text("Follow-up wrong")
    expect(page.locator("#detail")).to_contain_text("<img src=x")
    expect(page.locator("#follow-ups .measure b")).to_have_text("50%")


def test_a_comparison_ranks_agents_and_draws_a_trend(show):
    runs = {f"day{day}": run_with({"a": mark, "b": "1"}, day) for day, mark in enumerate("010", 1)}
    rival = run_with({"a": "1", "b": "1"}, agent="rival")
    page = show(runs | {"rival": rival}, draw=draw_comparison)
    expect(page.locator(".rank b")).to_have_text(["100%", "50%"])
    expect(page.locator("#trend td b")).to_have_text(["50%", "100%", "50%"])
    heights = [dot.bounding_box()["y"] for dot in page.locator(".chart circle").all()]
    assert heights[0] == heights[2] > heights[1]


def test_a_comparison_keeps_text_as_text_and_fits_a_phone(show):
    runs = {"<img src=x>" * 9: markup_run(), "b": markup_run()}
    page = show(runs, draw=draw_comparison, viewport={"width": 360, "height": 700})
    expect(page.locator("#fairness")).to_contain_text("<img src=x")
    expect(page.locator("img")).to_have_count(0)
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360


def test_a_question_in_brief_is_found_and_says_where_its_reply_is(show, monkeypatch):
    monkeypatch.setattr(payload, "_MAX_DETAIL_BYTES", 1)
    page = show(mixed_run(copies=3), "#questions?q=join-2&axis=grain")
    expect(page.locator("#questions .notice:visible")).to_contain_text("of 17 questions")
    page.locator("#rows a").click()
    expect(page.locator("#detail")).to_contain_text("Because it repeats rows through a join.")
    expect(page.locator("#detail code")).to_have_text("ledgerbench-dbt show RUN join-2")


def test_a_comparison_names_runs_and_axes_and_opens_both_replies(show):
    runs = {
        "monday": run_with({"a": "10", "b": "11", "c": "00"}),
        "tuesday": run_with({"a": "11", "b": "10", "c": "11"}),
    }
    page = show(runs, draw=draw_comparison)
    expect(page.locator("h1")).to_contain_text("50% in monday to 83.3% in tuesday")
    expect(page.locator(".axes th")).to_have_text(["Definitional"])
    for id, sides in {
        "a": ["Before: monday, repeat 2 wrong", "After: tuesday, repeat 1 correct"],
        "b": ["Before: monday, repeat 1 correct", "After: tuesday, repeat 2 wrong"],
    }.items():
        page.get_by_role("link", name=f"Question {id}?").click()
        expect(page.locator(".side .run")).to_have_text(sides)
        expect(page.locator("#detail")).to_contain_text("Because it uses UTC days.")
        left, right = (side.bounding_box() for side in page.locator(".side").all())
        assert left["y"] == right["y"]
        close_question(page)


def test_compared_replies_stay_text(show):
    old = markup_run()
    first = next(iter(old.items.values()))
    runs = {"<img src=x>": old, "new": run_of(attempt(first, definitional="pass"))}
    page = show(runs, draw=draw_comparison)
    page.locator("#changes a").click()
    expect(page.locator(".side").first).to_contain_text('<img src=x onerror="window.ran=1">')
    expect(page.locator("img")).to_have_count(0)


def test_filters_outlive_the_heat_map_and_a_reload(show):
    page = show(mixed_run())
    page.locator("[name=trap]").select_option("grain")
    page.get_by_role("link", name="Heat map").evaluate(
        "link => new Promise(go => { addEventListener('hashchange', () => go()); link.click() })"
    )
    page.reload()
    expect(page.locator("#count")).to_have_text("1 of 6 questions")
    page.locator("nav").get_by_role("link", name="Questions").click()
    expect(page).to_have_url(re.compile(r"#questions\?trap=grain$"))
    page.locator("#rows a").click()
    expect(page.locator("#place")).to_have_text("1 of 1")
    page.reload()
    expect(page.locator("#place")).to_have_text("1 of 1")


def test_next_stays_in_the_cause_that_was_opened(show):
    page = show(mixed_run(copies=2))
    page.locator("#causes [href^='#question?']").first.click()
    expect(page.locator("#question-title")).to_have_text("Question join-0?")
    page.locator("#next").click()
    expect(page.locator("#question-title")).to_have_text("Question join-1?")
    expect(page.locator("#next")).to_be_disabled()
    close_question(page)
    expect(page.locator("#count")).to_have_text("12 questions")


def test_opening_and_closing_leaves_no_step_in_the_history(show):
    page = show(mixed_run(), "#map")
    page.locator(".heat a").first.click()
    expect(page.locator("#questions-title")).to_be_focused()
    for row in range(2):
        page.locator("#rows a").nth(row).click()
        close_question(page)
    page.evaluate("history.back()")
    expect(page).to_have_url(re.compile("#map$"))


def test_a_link_with_an_unknown_filter_lists_nothing_and_says_why(show):
    page = show(mixed_run(), "#questions?metric=<img>&colour=red")
    expect(page.locator("#unknown")).to_contain_text("metric=<img>, colour=red")
    expect(page.locator("#count")).to_have_text("0 of 6 questions")
    page.locator("#clear").click()
    expect(page.locator("#rows li")).to_have_count(6)
    expect(page.locator("#unknown")).to_be_hidden()


def test_a_stray_click_or_selection_leaves_the_question_open(show):
    page = show(mixed_run(), "#question?id=absent-0", viewport={"width": 1280, "height": 1400})
    page.mouse.click(640, 1350)
    page.locator("#question-title").hover()
    page.mouse.down()
    page.mouse.move(2, 2)
    page.mouse.up()
    expect(page.locator("dialog")).to_be_visible()
    close_question(page)


def test_a_phone_shows_the_warnings_first_and_the_intervals_in_figures(show):
    page = show(mixed_run(), viewport={"width": 360, "height": 700})
    expect(page.locator("#caveats")).to_be_in_viewport(ratio=1)
    expect(page.locator("#gap .range:visible")).to_have_count(4)
    expect(page.locator("#terms dt")).to_have_text(["Gold", "Weighted score", "Grain"])


def test_repeats_are_scored_and_each_can_be_opened(show):
    page = show(run_with({"a": "10", "b": "11"}), "#question?id=a")
    expect(page.locator("#repeats .measure b")).to_contain_text(["100%", "50%"])
    expect(page.locator("#detail")).to_contain_text("Because it uses UTC days.")
    page.get_by_role("button", name="repeat 1").click()
    expect(page.locator(".tabs [aria-pressed=true] .badge")).to_have_text("correct")


def test_an_incomplete_run_says_so_and_fails_the_gate(show):
    page = show(run_with({"a": "1", "b": "x"}, status="incomplete"))
    expect(page.locator("header .notice")).to_contain_text("1 question could not reach the agent")
    expect(page.locator("#gate h2")).to_have_text("Gate failed")
    expect(page.locator("#gate li")).to_contain_text(["incomplete"])
    page.get_by_role("link", name="See which").click()
    expect(page.locator("#rows .badge")).to_have_text(["open: not graded"])

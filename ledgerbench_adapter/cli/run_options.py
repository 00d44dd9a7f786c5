"""The flags that say which agent is asked, how, and what it must score."""

import click

from ledgerbench_adapter.cli.options import together

agent_options = together(
    click.option(
        "--agent",
        metavar="AGENT",
        help="naive (default), oracle, answers:FILE, cmd:COMMAND, python:MODULE:CALLABLE, a URL, "
        "openai:MODEL, anthropic:MODEL or mcp:COMMAND_OR_URL.",
    ),
    click.option("--base-url", metavar="URL", help="The server of an openai: or anthropic: agent."),
    click.option(
        "--parameter",
        "parameters",
        multiple=True,
        metavar="NAME=VALUE",
        help="Sent with each request to a model or an MCP tool.",
    ),
    click.option(
        "--header",
        "headers",
        multiple=True,
        metavar="'NAME: VALUE'",
        help="For an agent over HTTP. ${VAR} in the value is read from the environment.",
    ),
    click.option(
        "--request-map", metavar="YAML", help="The body that an existing service expects."
    ),
    click.option("--response-map", metavar="YAML", help="Where its reply holds each field."),
    click.option("--mcp-tool", metavar="NAME", help="The tool to ask, if a server has several."),
    click.option(
        "--agent-env",
        multiple=True,
        metavar="NAME",
        help="Hand the agent's process this variable, though it may open the warehouse. "
        "May be repeated.",
    ),
)

asking_options = together(
    click.option(
        "--book",
        type=click.Choice(["closed", "open", "both"]),
        help="Show the agent the schema alone, the rulebook too, or each in turn (default).",
    ),
    click.option(
        "--max-schema-size",
        type=int,
        metavar="CHARACTERS",
        help="Past this much schema and rulebook, send each question with an excerpt. "
        "0 always sends all. Default: 300000.",
    ),
    click.option("--repeats", type=int, metavar="N", help="Ask each question N times. Default: 1."),
    click.option(
        "--follow-up/--no-follow-up",
        default=None,
        help="After a good clarifying question, give one reading and grade the answer apart.",
    ),
    click.option("--concurrency", type=int, metavar="N", help="Questions at once. Default: 4."),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="For one question, its queries included. Default: 120.",
    ),
    click.option("--retries", type=int, metavar="N", help="After a network failure. Default: 3."),
    click.option("--max-calls", type=int, metavar="N", help="SQL calls per question. Default: 10."),
    click.option("--max-agent-calls", type=int, metavar="N", help="Stop after asking N times."),
    click.option("--max-cost", type=float, metavar="USD", help="Stop once this much is spent."),
    click.option("--price", metavar="IN,OUT", help="US dollars for a million tokens in, and out."),
    click.option(
        "--judge",
        metavar="JUDGE",
        help="openai:MODEL, anthropic:MODEL or cmd:COMMAND. It may overrule a reading of English.",
    ),
)

folder_options = together(
    click.option("--out", metavar="DIR", help="The run's folder. Default: ledgerbench-runs/TIME."),
    click.option(
        "--resume/--no-resume",
        default=None,
        help="Ask only what the run in --out, or else the latest run, is missing.",
    ),
    click.option(
        "--overwrite/--no-overwrite", default=None, help="Replace the run that --out holds."
    ),
)

gate_options = together(
    click.option(
        "--fail-under",
        multiple=True,
        metavar="[NAME=]SHARE",
        help="Exit 1 if business-correct, an axis or metric:NAME is lower. May be repeated.",
    ),
    click.option(
        "--baseline",
        metavar="RUN",
        help="Exit 1 on a fall from this run: beyond noise, or of a whole metric.",
    ),
    click.option(
        "--weight",
        "weights",
        multiple=True,
        metavar="AXIS=WEIGHT",
        help="For the weighted score, which --fail-under weighted=SHARE gates. May be repeated.",
    ),
)

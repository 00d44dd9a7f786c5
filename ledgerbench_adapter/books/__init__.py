"""What an agent is shown: the schema, the rulebook, and excerpts of both."""

from ledgerbench_adapter.books.excerpts import Excerpts, Needs, Relevance, plan_excerpts
from ledgerbench_adapter.books.rulebook import define_metric, with_inputs
from ledgerbench_adapter.books.schema import Books, books_of
from ledgerbench_adapter.books.sql_names import column_name, table_name

__all__ = [
    "Books",
    "Excerpts",
    "Needs",
    "Relevance",
    "books_of",
    "column_name",
    "define_metric",
    "plan_excerpts",
    "table_name",
    "with_inputs",
]

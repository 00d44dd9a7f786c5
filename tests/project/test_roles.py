import pytest

from ledgerbench_adapter.project.model import Column


@pytest.mark.parametrize(
    ("family", "types"),
    [
        ("integer", ["HUGEINT", "INT64", "long", "NUMBER(38,0)"]),
        ("decimal", ["DECIMAL(18,2)", "BIGNUMERIC", "numeric", "money"]),
        ("float", ["double precision", "FLOAT64", "real"]),
        ("timestamp", ["timestamp without time zone", "TIMESTAMP_NTZ", "DATETIME"]),
        ("instant", ["timestamp(6) with time zone", "TIMESTAMP_TZ", "TIMESTAMP_LTZ"]),
        ("text", ["character varying", "STRING", "bpchar", "ENUM('a', 'b')"]),
        ("other", ["", "DATE[]", "interval", "point", "daterange", "struct<a:string>"]),
    ],
)
def test_each_engine_has_its_own_names_for_a_family_of_types(family, types):
    assert {Column("c", each).family for each in types} == {family}


@pytest.mark.parametrize(
    ("column", "is_flag"),
    [
        (Column("secured", "BOOL"), True),
        (Column("secured_ind", "integer"), True),
        (Column("secured", "varchar", accepted_values=("Y", "N")), True),
        (Column("has_cover", "varchar", accepted_values=("full", "part")), False),
        (Column("issue", "varchar"), False),
    ],
)
def test_a_flag_is_known_by_its_type_its_values_or_its_name(column, is_flag):
    assert column.is_flag == is_flag

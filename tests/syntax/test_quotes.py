import libcst
import pytest

from shapecheck.syntax.text import bare_code, comments


@pytest.mark.parametrize(
    "string",
    [
        '''f"{"it's".upper()}"''',
        'f"{"(".join(["#"])}"',
        'rF"{f"{f"{"}"}"}"}"',
        'f"}}{a:{d["x"]}}"',
        'f"{{" ',
        '''f"{a:'>#10x} {b!r:#<3} {c[1:2]} { {"a": "("}["a"]} {(lambda: "#")()}"''',
        r'f"\N{BULLET} \" {"\""} \\"',
        r'rf"\{"("}"',
        'f"{a  # a " in a comment\n}"',
        'f"""{"""(\n"""} " ("""',
        '"{" ',
    ],
)
def test_a_string_ends_where_the_parser_ends_it(string):
    source = f"x = ({string})  # note\n"
    assert len(libcst.parse_module(source).body) == 1
    assert [text for _, _, text in comments(source)] == ["# note"]
    assert bare_code(source).replace("\\\n", "").replace(" ", "").lower().strip() in [
        f'x=({prefix}")' for prefix in ("", "f", "rf")
    ]


def test_a_keyword_is_no_prefix():
    assert bare_code('a if"{" else "}"') == 'a if" else "'


def test_broken_strings_hide_no_later_comment():
    assert len(list(comments('x = f"{(" # a\n' * 20_000))) == 20_000

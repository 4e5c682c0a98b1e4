import random

import pytest

from porter.offload.directives import grammar
from porter.offload.directives.parser import Clause, parse
from porter.offload.directives.text import MalformedError
from porter.offload.directives.variables import Subscript, parse_variable

# Names that hold keywords, and bounds that hold brackets, commas and colons.
VARIABLES = ["seqa", "copy", "a[0:n]", "s->gang[:f(n, 2)]", "m[c ? 1 : 2:n][0:ns::k]", "t%wait(1:n, :)", "/block/"]
EXPRESSIONS = ["1", "f(a, b[1])", "c == ')'", "n > 0 ? n : 1"]


def random_clause(name, rng):
    if name in grammar.VARIABLE_LISTS or name == "self":
        items = rng.sample(VARIABLES, rng.randint(1, 3))
        return name, "+:" * (name == "reduction") + ", ".join(items), items
    if name == "default":
        return name, "present", []
    return name, "" if name in grammar.NO_ARGUMENT else "2" if name == "collapse" else rng.choice(EXPRESSIONS), []


def random_directive(rng):
    name = rng.choice(["parallel loop", "kernels", "data", "serial loop", "loop"])
    choices = sorted(grammar.CLAUSES[name] - {"device_type", "seq", "self"})
    clauses = [random_clause(each, rng) for each in rng.choices(choices, k=rng.randint(0, 5))]
    text = rng.choice([str.upper, str.lower])(name)
    for clause, argument, _ in clauses:
        gap = rng.choice(["", " ", "  "])
        text += rng.choice([" ", ", ", " \t"]) + rng.choice([clause, clause.upper()])
        text += f"{gap}({gap}{argument}{gap})" if argument else ""
    return name, clauses, text


def test_any_spelling_gives_the_same_clauses():
    rng = random.Random(4)
    for _ in range(500):
        name, clauses, text = random_directive(rng)
        directive = parse(text)
        assert directive.name == name
        found = [(clause.name, [each.text for each in clause.variables]) for clause in directive.clauses]
        assert found == [(clause, items) for clause, _, items in clauses], text


def test_damaged_text_parses_or_is_called_malformed():
    rng = random.Random(5)
    refused = 0
    for _ in range(3000):
        characters = list(random_directive(rng)[2])
        for _ in range(rng.randint(1, 3)):
            characters[rng.randrange(len(characters))] = rng.choice(["", *"()[]{}:,'\"?%\xe9 "])
        try:
            assert parse("".join(characters)).name in grammar.CLAUSES
        except MalformedError:
            refused += 1
    assert refused > 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("paralel loop", "'paralel' is not an OpenACC directive"),
        ("parallel loop colapse(2)", "'colapse' is not a clause of 'parallel loop'"),
        ("data copy(a[0:n)", "')' closes nothing"),
        ("data copy(a", "a ')' is missing"),
        ("data copy()", "'copy' needs an argument"),
        ("data copy(a,,b)", "a variable is missing"),
        ("loop reduction(sum)", "needs one operator"),
        ("loop seq gang", "cannot also be"),
        ("update async", "names no variable"),
        ("", "has no name"),
    ],
)
def test_malformed_directive_names_the_cause(text, cause):
    with pytest.raises(MalformedError) as error:
        parse(text)
    assert cause in str(error.value)


def test_old_and_fixed_form_spellings():
    assert [each.name for each in parse("data pcopyin(a) present_or_create(b)").clauses] == ["copyin", "create"]
    assert parse("ENDPARALLELLOOP").is_end
    assert parse("update host(a)").variables("self")[0].text == "a"


def test_clauses_for_other_devices_are_left_out():
    directive = parse("loop gang device_type(host) seq device_type(nvidia) vector(32) private(t)")
    assert [each.name for each in directive.clauses] == ["gang", "private", "vector"]
    assert parse("loop gang dtype(*) seq").clauses == (Clause("seq"),)


def test_variable_is_split_into_members_and_subscripts():
    variable = parse_variable("grid[k] -> u [1:n][:m]")
    assert (variable.root, variable.base) == ("grid", "grid[k] -> u")
    assert variable.subscripts == (Subscript("1", "n"), Subscript("", "m"))

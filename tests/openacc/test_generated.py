"""A short round of generated programs, against the model of OpenACC's data rules."""

import pytest

from tests.openacc.generated import program as p
from tests.openacc.generated.model import InvalidError, expected_output
from tests.openacc.generated.trial import outcomes


@pytest.mark.parametrize("language", ["c", "fortran"])
def test_no_wrong_result_goes_unreported(language, tmp_path):
    found = list(outcomes(range(10), language, tmp_path).values())
    assert "WRONG" not in found
    assert found.count("right") >= 5


def run(*body):
    return expected_output(p.Program("fortran", "pointer", False, body=[*body, p.Show("a")]))[-1]


SETS_A = p.Kernel("parallel", "a", "", "", 10, p.LENGTH, (p.Clause("present", "a"),), "plain")
ON_DEVICE = [11, 12, 13, 14, 15, 16]


def test_model_keeps_two_counts():
    finalize = p.Move("exit data", p.Clause("delete", "a"), finalize=True)
    enter = p.Move("enter data", p.Clause("copyin", "a"))
    assert run(p.Data((p.Clause("copy", "a"),), [enter, finalize, SETS_A])) == ON_DEVICE
    assert run(p.Data((p.Clause("copy", "a"),), [enter, SETS_A])) == [1] * p.LENGTH
    with pytest.raises(InvalidError):
        run(enter, enter, finalize, SETS_A)

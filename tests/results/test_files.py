import pytest

from wrapfs.results.files import shield, unshield


@pytest.mark.parametrize("text", ["-5", "+5", "-.5", "-1.5e-3", "007", "NA"])
def test_a_number_or_a_word_gets_no_apostrophe(text):
    assert shield(text) == unshield(text) == text


@pytest.mark.parametrize("text", ["-5+A1", "=5", "-", "-e1", "@a", "'-5", "-5\n=1"])
def test_a_formula_gets_an_apostrophe_and_reads_back(text):
    assert shield(text) == f"'{text}" and unshield(shield(text)) == text


def test_a_stored_number_with_an_apostrophe_reads_back():
    assert unshield("'-5") == "-5"

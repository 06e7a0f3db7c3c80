from sea_tui.wording import quoted


def test_a_name_with_quotes_of_its_own_nests_them():
    assert quoted("Near “Plum”") == "“Near ‘Plum’”"

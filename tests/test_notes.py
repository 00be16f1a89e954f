from swarmfit.notes import note, sentences


def test_like_notes_merge_and_the_grave_ones_come_first():
    gaps = [note("gaps", column=name, rows=2) for name in "abca"]
    grave = note("of_model", model="PSO-GPR", note=note("cancelled"))
    first, second, last = sentences([note("time_order"), *gaps, grave])
    assert first.startswith("PSO-GPR: The run was cancelled.")
    assert second.startswith("'a', 'b' and 'c' have 6 empty cells")
    assert "time order" in last


def test_a_name_is_never_read_as_a_template():
    assert str(note("of_test_file", note=note("constant", column="{x.y}"))) == "Test file: '{x.y}' is constant."

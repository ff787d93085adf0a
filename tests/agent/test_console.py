from agent import console


def test_progress_in_a_log_file_is_plain_lines(monkeypatch, capsys):
    with console.progress(4, "games") as advance:
        advance(1)
        monkeypatch.setattr(console, "_SECONDS_PER_LINE", 0)
        advance(3)
    assert capsys.readouterr().err == "4 of 4 games, about 00:00 left\n"


def test_a_column_is_rounded_alike(capsys):
    console.print_table(("profit", "price"), [(47541.36, 0.5), (-931.85, 12.0)])
    assert capsys.readouterr().out.split()[-4:] == ["47,541", "0.50", "-932", "12.00"]

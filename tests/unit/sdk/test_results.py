from polyseme import Client, Failure, Results


def test_results_are_tables_with_a_row_for_each_thing():
    client = Client()
    found = client.predict_polysemy_batch(["bank", "soluton"])
    assert (found, type(found)) == ([client.predict_polysemy("bank"), found[1]], Results)
    table = found.to_pandas()
    assert (list(table.word), table.sense_count[0]) == (["bank", "soluton"], found[0].sense_count)
    assert list(table.error.isna()) == [True, False]
    assert list(client.senses("python").to_pandas().sense) == ["python#1", "python#2", "python#3"]
    assert list(client.neighbours_batch(["a", "b"], 2)[:2].to_pandas().word) == ["a", "a", "b", "b"]


def test_a_notebook_gets_users_text_as_text():
    [failure] = found = Client().senses_batch(["<script>alert(1)</script>"])
    assert isinstance(failure, Failure)
    for shown in (found._repr_html_(), failure._repr_html_()):
        assert "<script" not in shown
        assert "&lt;script&gt;" in shown
    assert "50 of 80 rows" in Client().neighbours("bank", 80)._repr_html_()

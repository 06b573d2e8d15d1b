from polyseme import Client, Failure, Results


def test_results_are_tables_with_a_row_for_each_thing():
    client = Client()
    found = client.predict_polysemy_batch(["bank", "soluton"])
    assert (found, type(found)) == ([client.predict_polysemy("bank"), found[1]], Results)
    table = found.to_pandas()
    assert (list(table.word), table.sense_count[0]) == (["bank", "soluton"], found[0].sense_count)
    assert list(table.error.isna()) == [True, False]
    bass = client.senses("bass")
    rows = bass.to_pandas()[["sense", "label", "definition"]].to_numpy().tolist()
    assert rows == [[one.id, one.label, one.definition] for one in bass.senses]
    texts = client.disambiguate_text_batch(["A bank and a bass.", "Of it.", "A crane."])
    assert list(texts.to_pandas().word) == ["bank", "bass", "crane"]
    assert list(client.neighbours_batch(["a", "b"], 2)[:2].to_pandas().word) == ["a", "a", "b", "b"]


def test_a_notebook_gets_users_text_as_text():
    [failure] = found = Client().senses_batch(["<script>alert(1)</script>"])
    assert isinstance(failure, Failure)
    for shown in (found._repr_html_(), failure._repr_html_()):
        assert "<script" not in shown
        assert "&lt;script&gt;" in shown
    assert "50 of 80 rows" in Client().neighbours("bank", 80)._repr_html_()

from polyseme import Client


def test_a_batch_of_wide_neighbourhoods_is_split_to_fit(starter):
    found = Client().neighbours_batch(starter.words[:101], 10_000)
    assert [len(result.neighbours) for result in found] == [10_000] * 101

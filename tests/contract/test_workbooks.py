"""A workbook is read by the service, whichever transport uploads it."""

import xlsxwriter


def test_an_uploaded_workbook_is_read(client, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pairs.xlsx") as book:
        sheet = book.add_worksheet()
        for number, word in enumerate(["tax", "lion", "dog", "qzxqzx"]):
            sheet.write_row(number, 0, ["cat", word, number])
    [score] = client.evaluate_vectors(tmp_path / "pairs.xlsx")
    assert (score.measure, score.items, score.coverage) == ("spearman", 4, 0.75)

"""The one reader of the tables that users give: word lists, labels, questions and points."""

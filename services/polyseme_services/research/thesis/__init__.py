"""The features and the linear models of Triki's thesis, as a preset."""

"""This package builds the starter's inventory of senses, from two wordnets and from Wikipedia."""

"""The polysemy service, whose prediction joins a word's number of senses and the senses found."""

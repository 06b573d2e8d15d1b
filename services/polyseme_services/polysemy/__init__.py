"""The polysemy service, which predicts a word's number of senses and lists the senses found."""

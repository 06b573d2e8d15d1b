"""The thesis's features and models, and the study that tests its findings."""

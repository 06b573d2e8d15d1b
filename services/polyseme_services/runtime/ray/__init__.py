"""Running tasks, jobs and training workers on Ray."""

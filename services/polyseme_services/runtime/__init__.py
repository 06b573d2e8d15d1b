"""The store, jobs, and the wiring that runs services in-process or on Ray Serve."""

"""Speed and recall, each beside a peer in the same run. See docs/benchmarks.md."""

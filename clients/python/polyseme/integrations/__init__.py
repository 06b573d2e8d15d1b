"""Parts for other libraries' pipelines. Each module needs its library, and the SDK none."""

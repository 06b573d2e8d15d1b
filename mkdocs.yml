site_name: Polyseme
site_dir: build/site
strict: true

theme:
  name: readthedocs
  highlightjs: false # It would be loaded from another host.

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [clients/python]
          options:
            extensions: [scripts/show_defaults.py]
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_toc_entry: false
            show_source: false

nav:
  - index.md
  - Guides: [your-corpus.md, models.md, explorer.md, other-languages.md]
  - Manual: [usage.md, documents.md, senses.md, glossaries.md, tagging.md, encoders.md, clustering.md, topology.md, studies.md, training.md]
  - API reference: [reference/client.md, reference/results.md, reference/errors.md]
  - Running it: [gateway.md, deployment.md, operation.md]
  - How it works: [methods.md, benchmarks.md, model-card.md, architecture.md]

site_name: reproboost
site_description: XGBoost hist training that gives the same model, bit for bit, on any CPU or GPU
strict: true
# So that the pages also open as files.
use_directory_urls: false
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  # The site asks no other host for anything.
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette:
    primary: blue grey

extra_css: [site.css]
hooks: [tools/manual/outside_files.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src/python]
          options:
            heading_level: 3
            show_bases: false
            show_root_heading: true
            show_source: false
            show_if_no_docstring: true
            merge_init_into_class: true
            separate_signature: true
            members_order: source
            filters: ["!^_"]

markdown_extensions:
  - sane_lists
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

nav:
  - Home: index.md
  - Start:
      - install.md
      - tutorial.md
      - moving.md
      - guarantee.md
  - Train:
      - usage.md
      - training.md
      - ranking.md
      - survival.md
      - trees.md
      - large-data.md
      - dask.md
      - spark.md
      - clusters.md
      - choosing.md
  - Predict and audit:
      - predicting.md
      - verifying.md
      - certificates.md
      - claims.md
      - bazel.md
  - Reference:
      - api.md
      - parameters.md
      - command-line.md
      - c-api.md
      - limits.md
      - changelog.md
      - upgrading.md
  - Inside:
      - how-it-works.md
      - conformance.md
      - gpu.md
      - performance.md
      - architecture.md
      - contributing.md

# `fhir-proposals build` adds the name, address and navigation, which come from ig/.
# No plugin or hook of our own belongs here: Zensical must build the same configuration.
use_directory_urls: false

theme:
  name: material
  custom_dir: theme
  language: en
  font: false  # Otherwise each page asks Google for fonts.
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - content.tabs.link
    - navigation.footer
    - navigation.prune
    - navigation.tabs
    - search.highlight
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to the light theme}

extra:
  generator: false
  homepage: index.html  # The default is the folder, which from disk is a list of files.
  # Unless a name here holds "iframe-worker", the offline plugin loads one from another host.
  polyfills: [assets/search-iframe-worker.js]

extra_css:
  - assets/theme.css
  - assets/guide.css
  - assets/trees.css

extra_javascript:
  - assets/listings.js
  - assets/filters.js
  - assets/plans.js
  - assets/exact-search.js

plugins:
  - offline
  - search:
      # Dots split too, so that each step of an element's path is a word.
      separator: '[\s\-,:!=\[\]()"`/.;|]+|&[lg]t;'

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - toc: {permalink: true, permalink_title: Link to this section, toc_depth: 3}

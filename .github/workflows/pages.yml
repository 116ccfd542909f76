# Publishes the guide on GitHub Pages. In the repository's settings, set the Pages source to
# "GitHub Actions". The canonical URL becomes the address at which Pages serves the site, and
# readers are sent to the repository's issues with their comments.
name: Publish the guide

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/configure-pages@v5
        id: pages
      - name: Install
        run: |
          pip install .
          npm install --no-save --ignore-scripts pyodide@314
      - name: Build
        env:
          CANONICAL: ${{ steps.pages.outputs.base_url }}
          FEEDBACK: ${{ github.server_url }}/${{ github.repository }}/issues
        run: fhir-proposals build --out output --canonical "$CANONICAL" --feedback "$FEEDBACK"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: output

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v4
        id: deployment

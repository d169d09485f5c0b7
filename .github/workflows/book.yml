# Publishes the book to GitHub Pages. The book holds the explained solutions, and a Pages site is
# public as a rule, so a private repository publishes nothing.
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    if: ${{ !github.event.repository.private }}
    runs-on: ubuntu-latest
    container: debian:12 # Its Doxygen is the one that the book is tested with.
    steps:
      - uses: actions/checkout@v4
      - run: ./overlap book --public
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/book/public/html

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

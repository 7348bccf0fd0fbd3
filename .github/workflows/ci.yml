name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: python:3.11-bookworm
      options: --hostname localhost # the test cluster listens on the address of the host's name
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

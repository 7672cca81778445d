# Defaults for every corpus. An entry under `corpora:` may override any of them.
seed: 0
workers: null     # null uses every core
scheduler: null   # a Dask scheduler's address, to extract, find names and parse on a cluster

download:
  mirror: null          # a URL or a folder to try before all other locations
  allow_missing: false
extract:
  pdf_engine: pdfium    # or pdfminer
  ocr: true
segment:
  mask: true            # people's names, addresses, numbers and secrets
  kinds: null           # null for all, or a list such as [person, email, phone]
  public_names: []      # who may stay, such as public figures
filter:
  min_words: 2          # short statements stay, and greetings and fragments go
  max_words: 200
parse:
  model: compact        # or benepar_en3, benepar_en3_large, a model's folder
silver:
  conflicts: exclude    # for a text seen under both labels; or majority, any
split:
  dev: 0.1
  test: 0.1
golden:
  rule: majority        # or unanimous, any
  min_votes: 2
benchmark:
  enabled: false        # needs the [detectors] extra

# What `dvc repro` builds.
build: [sample]

corpora:
  sample:
    source: sample

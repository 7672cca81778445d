vars:
  - project_format: 2 # `sensicorpus upgrade` goes by this

# Every stage runs once for each corpus under `build:` in params.yaml, as STAGE@CORPUS.
stages:
  # Always runs, and rewrites a stage's fingerprint only if its params, code or outside inputs changed.
  fingerprint:
    foreach: ${build}
    do:
      cmd: sensicorpus fingerprint ${item}
      always_changed: true
      outs:
        - processed/${item}/fingerprints: {cache: false}

  download:
    foreach: ${build}
    do:
      cmd: sensicorpus download ${item}
      deps:
        - processed/${item}/fingerprints/download.json
      outs:
        - raw/${item}: {persist: true, cache: false}
        - processed/${item}/stages/source-splits.parquet
        - processed/${item}/stages/source-marks.parquet
        - processed/${item}/stages/files.parquet
        - processed/${item}/stages/source-labels.parquet
        - processed/${item}/stages/download.json
        - processed/${item}/receipts/download.json

  extract:
    foreach: ${build}
    do:
      cmd: sensicorpus extract ${item}
      deps:
        - processed/${item}/fingerprints/extract.json
        - processed/${item}/stages/files.parquet
      outs:
        - processed/${item}/documents.parquet
        - processed/${item}/stages/extract-drops.parquet
        - processed/${item}/receipts/extract.json

  clean:
    foreach: ${build}
    do:
      cmd: sensicorpus clean ${item}
      deps:
        - processed/${item}/fingerprints/clean.json
        - processed/${item}/documents.parquet
      outs:
        - processed/${item}/stages/boilerplate.parquet
        - processed/${item}/receipts/clean.json

  segment:
    foreach: ${build}
    do:
      cmd: sensicorpus segment ${item}
      deps:
        - processed/${item}/fingerprints/segment.json
        - processed/${item}/documents.parquet
        - processed/${item}/stages/boilerplate.parquet
      outs:
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/segment-drops.parquet
        - processed/${item}/receipts/segment.json

  filter:
    foreach: ${build}
    do:
      cmd: sensicorpus filter ${item}
      deps:
        - processed/${item}/fingerprints/filter.json
        - processed/${item}/stages/segments.parquet
      outs:
        - processed/${item}/stages/filtered.parquet
        - processed/${item}/stages/filtered-occurrences.parquet
        - processed/${item}/stages/filter-drops.parquet
        - processed/${item}/receipts/filter.json

  parse:
    foreach: ${build}
    do:
      cmd: sensicorpus parse ${item}
      deps:
        - processed/${item}/fingerprints/parse.json
        - processed/${item}/stages/filtered.parquet
        - processed/${item}/stages/filtered-occurrences.parquet
        - processed/${item}/stages/extract-drops.parquet
        - processed/${item}/stages/segment-drops.parquet
        - processed/${item}/stages/filter-drops.parquet
      outs:
        - processed/${item}/sentences.parquet
        - processed/${item}/occurrences.parquet
        - processed/${item}/dropped.parquet
        - processed/${item}/receipts/parse.json

  silver:
    foreach: ${build}
    do:
      cmd: sensicorpus silver ${item}
      deps:
        - processed/${item}/fingerprints/silver.json
        - processed/${item}/stages/files.parquet
        - processed/${item}/stages/source-marks.parquet
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/source-labels.parquet
        - processed/${item}/documents.parquet
        - processed/${item}/sentences.parquet
        - processed/${item}/occurrences.parquet
      outs:
        - processed/${item}/labels.parquet
        - processed/${item}/stages/silver-excluded.parquet
        - processed/${item}/stages/marked.parquet
        - processed/${item}/stages/groups.parquet
        - processed/${item}/stages/silver.parquet
        - processed/${item}/stages/silver.json
        - processed/${item}/receipts/silver.json

  split:
    foreach: ${build}
    do:
      cmd: sensicorpus split ${item}
      deps:
        - processed/${item}/fingerprints/split.json
        - processed/${item}/stages/source-splits.parquet
        - processed/${item}/stages/silver-excluded.parquet
        - processed/${item}/documents.parquet
        - processed/${item}/sentences.parquet
        - processed/${item}/occurrences.parquet
        - processed/${item}/labels.parquet
        - processed/${item}/stages/groups.parquet
        - processed/${item}/stages/silver.parquet
      outs:
        - processed/${item}/splits.parquet
        - processed/${item}/excluded.parquet
        - processed/${item}/stages/places.parquet
        - processed/${item}/stages/silver-sets.parquet
        - processed/${item}/receipts/split.json

  golden:
    foreach: ${build}
    do:
      cmd: sensicorpus golden ${item}
      deps:
        - processed/${item}/fingerprints/golden.json
        - processed/${item}/stages/marked.parquet
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/silver.json
        - processed/${item}/stages/places.parquet
        - processed/${item}/stages/silver-sets.parquet
      outs:
        - processed/${item}/stages/golden-sets.parquet
        - processed/${item}/stages/golden.json
        - processed/${item}/receipts/golden.json

  export:
    foreach: ${build}
    do:
      cmd: sensicorpus export ${item}
      deps:
        - processed/${item}/fingerprints/export.json
        - processed/${item}/stages/silver.json
        - processed/${item}/documents.parquet
        - processed/${item}/sentences.parquet
        - processed/${item}/occurrences.parquet
        - processed/${item}/dropped.parquet
        - processed/${item}/excluded.parquet
        - processed/${item}/stages/download.json
        - processed/${item}/stages/files.parquet
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/filtered.parquet
        - processed/${item}/stages/filtered-occurrences.parquet
        - processed/${item}/stages/places.parquet
        - processed/${item}/stages/silver-sets.parquet
        - processed/${item}/stages/golden-sets.parquet
        - processed/${item}/stages/golden.json
      outs:
        - processed/${item}/release
        - processed/${item}/withheld.parquet
        - processed/${item}/receipts/export.json

  benchmark:
    foreach: ${build}
    do:
      cmd: sensicorpus benchmark ${item} --if-enabled
      deps:
        - processed/${item}/fingerprints/benchmark.json
        - processed/${item}/release
        - processed/${item}/documents.parquet
        - processed/${item}/sentences.parquet
        - processed/${item}/occurrences.parquet
        - processed/${item}/labels.parquet
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/groups.parquet
        - processed/${item}/stages/silver.json
      outs:
        - processed/${item}/receipts/benchmark.json
      metrics:
        - processed/${item}/benchmark.json: {persist: true}

  report:
    foreach: ${build}
    do:
      cmd: sensicorpus report ${item}
      deps:
        - processed/${item}/fingerprints/report.json
        - processed/${item}/benchmark.json
        - processed/${item}/release
        - processed/${item}/documents.parquet
        - processed/${item}/sentences.parquet
        - processed/${item}/dropped.parquet
        - processed/${item}/stages/segments.parquet
        - processed/${item}/stages/download.json
        - processed/${item}/stages/silver.json
        - processed/${item}/stages/golden.json
      outs:
        - processed/${item}/report.html
        - processed/${item}/stages/report.json
        - processed/${item}/likely-misses.csv
        - processed/${item}/receipts/report.json
      metrics:
        - processed/${item}/metrics.json
      plots:
        - processed/${item}/plots/characters.csv: {template: linear, x: characters, y: sentences}
        - processed/${item}/plots/words.csv: {template: linear, x: words, y: sentences}

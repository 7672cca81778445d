"""The pipeline. Each stage is a module here whose `run(corpus)` reads tables, writes tables and returns one line."""

STAGES = {
    "download": "Fetch or list a corpus's files.",
    "extract": "Turn files into text.",
    "clean": "Find headers, stamps and other boilerplate.",
    "segment": "Split text into masked, tokenised sentences.",
    "filter": "Keep one copy of each sentence of prose.",
    "parse": "Give each sentence a parse tree.",
    "silver": "Give each sentence its documents' labels.",
    "split": "Share groups out to train, dev and test.",
    "golden": "Merge the annotators' votes.",
    "export": "Write the release.",
    "benchmark": "Score the detectors, if params switch that on.",
    "report": "Write the metrics and report.html.",
}

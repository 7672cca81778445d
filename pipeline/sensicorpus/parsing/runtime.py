"""How every graph is opened."""

from pathlib import Path

import onnxruntime


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a sentence is too small to share out; each thread takes its own
    options.enable_mem_pattern = False  # it would keep a plan for every sentence length
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

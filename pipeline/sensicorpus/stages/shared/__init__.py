"""What several stages, or a stage and a workflow, need from a corpus's tables."""

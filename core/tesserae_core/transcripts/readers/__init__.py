"""One reader per harness, each yielding the model of `transcripts.model`."""

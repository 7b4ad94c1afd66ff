"""The shapes that secrets take. Each module finds spans, and `transcripts.redaction` replaces them."""

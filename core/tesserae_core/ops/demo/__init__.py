"""An invented project, written out as real transcripts and run through the real pipeline."""

"""From a harness's files to the archive: discovery, readers, redaction."""

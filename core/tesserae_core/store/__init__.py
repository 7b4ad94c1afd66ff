"""What lies on disk: paths, settings, atomic writes, the gate, graph files and the databases."""

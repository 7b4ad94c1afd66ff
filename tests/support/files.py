"""Looking at what is on disk."""


def snapshot(folder):
    """Every file's bytes, but for SQLite's own companions."""
    files = (
        path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(("-shm", "-wal"))
    )
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}

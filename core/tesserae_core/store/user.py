"""This user's own folders, outside every project."""

from pathlib import Path


def data_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("tesserae", appauthor=False)


def config_folder() -> Path:
    import platformdirs

    return platformdirs.user_config_path("tesserae", appauthor=False)


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("tesserae", appauthor=False)

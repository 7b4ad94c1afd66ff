"""Language models and embedders, none of them used until the user picks one."""

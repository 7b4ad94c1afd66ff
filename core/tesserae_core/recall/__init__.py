"""Reading memory: scoped views, search, context, answers and evidence."""

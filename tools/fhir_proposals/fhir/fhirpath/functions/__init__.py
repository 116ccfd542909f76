"""The functions, in groups that are imported when first used. Each has a table of builders."""

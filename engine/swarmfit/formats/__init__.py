"""The container, each file's schema and migrations, and safe writing."""

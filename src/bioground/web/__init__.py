"""The review app and its REST API. See docs/app.md."""

"""What a crawl and its labels teach about its topic: terms to add or drop, a model, and what a change would do."""

"""One module for each kind of page. Each has `pages(site)`, and a template of its name."""

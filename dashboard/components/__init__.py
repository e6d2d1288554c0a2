"""Parts of a page that the browser draws, from the modules in `web/`. The court has its own package."""

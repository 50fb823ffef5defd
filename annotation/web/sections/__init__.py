"""Parts of pages, named after the page that shows them."""

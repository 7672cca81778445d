"""The one web application, a module for each page. Pages are made on the server."""

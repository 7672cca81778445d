"""PDF: an engine or OCR yields positioned words, and one layout routine makes text of them."""

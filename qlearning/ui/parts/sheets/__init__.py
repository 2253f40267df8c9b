"""Problems as tables to type in. web/sheet.js shows them, and editing.py puts them on a page."""

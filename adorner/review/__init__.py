"""The site on which people review and correct adorned words."""

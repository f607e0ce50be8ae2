"""Any input file as a stream of XML."""

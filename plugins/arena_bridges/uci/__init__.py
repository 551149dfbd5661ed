"""Chess engines that speak UCI. Only `engine` imports python-chess at once."""

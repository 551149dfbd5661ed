"""Chess engines that speak UCI. python-chess is imported on first use."""

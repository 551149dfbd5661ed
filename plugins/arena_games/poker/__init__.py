"""Three games of fixed-limit poker, which share their betting."""

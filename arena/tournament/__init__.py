"""A tournament: plan -> fixtures -> match specs -> workers -> records -> the writer."""

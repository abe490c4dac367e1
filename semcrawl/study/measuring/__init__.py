"""From a random sample, through its judges, to precision with an interval."""

"""The guide's option Separate records: the chart is on a server that takes only single writes."""

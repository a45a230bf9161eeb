# The fuzzers of the parsers that Headroom has of its own.

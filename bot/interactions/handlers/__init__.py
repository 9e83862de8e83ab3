"""One function for each request that is no step of play: it loads, asks the rules, and answers."""

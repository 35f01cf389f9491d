"""What a repository has: Gates, checks, each host's assets and the graph of docs."""

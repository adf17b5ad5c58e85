"""Keeps changes in Neo4j beside a graph, outside its hashes, until they are reviewed."""

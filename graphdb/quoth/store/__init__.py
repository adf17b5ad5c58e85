"""The connection to Neo4j. Nothing outside this package imports the driver."""

// rule: reaching
// yields: fact reaches
MATCH (a)-[:needs]->()-[:needs]->(b) RETURN a.name AS subject, b.name AS object;

// check: nobody is paid over 20,000
MATCH (s:Staff) WHERE s.pay > 20000 RETURN s.name;

// watch: what web needs
MATCH ({name: 'web'})-[:needs]->(other) RETURN other.name;

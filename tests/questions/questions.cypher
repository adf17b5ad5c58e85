// Questions about the graph in films.py, for what the text2cypher corpus lacks. A blank line ends one.
// The node `(anything)` is held to its own graph for the judge.
MATCH (anything) RETURN anything

MATCH (anything) RETURN labels(anything), count(*)

MATCH (anything) WHERE anything:Director OR NOT anything:Person RETURN anything.name

MATCH (n:Person:Director), (m:Movie {title: 'Alien'}) RETURN n.name, m.released

MATCH (n:Person&!Director)-[r:!ACTED_IN]->(m IS Movie|Director) RETURN n.name, type(r), m.name

MATCH (:Person)-[:DIRECTED|:REVIEWED]->(m) RETURN DISTINCT m.title

MATCH (:Movie)-[r:%]-() WHERE r:FOLLOWS OR type(r) STARTS WITH 'RE' RETURN r, startNode(r).name

MATCH (p:Person) OPTIONAL MATCH (p)-[r:DIRECTED]->(m) RETURN p.name, type(r), m.title, labels(m), properties(m)

MATCH (m:Movie) OPTIONAL MATCH (m)<-[r:REVIEWED]-() WHERE r.rating > 50 RETURN m.title, avg(r.rating)

MATCH (p:Director) RETURN p.name AS name UNION MATCH (p)-[:ACTED_IN]->() RETURN p.name AS name

MATCH (p:Director) RETURN p.name, labels(p) UNION ALL MATCH (p:Movie) RETURN p.name, labels(p)

MATCH (p:Person) CALL (p) { MATCH (p)-[:ACTED_IN]->(m) RETURN max(m.released) AS last } RETURN p.name, last

MATCH (p:Person) CALL { WITH p MATCH (p)-[:ACTED_IN]->(m) RETURN m UNION WITH p MATCH (p)-[:DIRECTED]->(m) RETURN m } RETURN p.name, m.title

MATCH (p:Person) CALL (*) { MATCH (p)-[:ACTED_IN]->(m) RETURN m UNION MATCH (p)-[:DIRECTED]->(m) RETURN m } RETURN *

MATCH (p:Director) OPTIONAL CALL (p) { MATCH (p)-[:ACTED_IN]->(m) RETURN m.title AS title } RETURN p.name, title

CALL { MATCH (m:Movie) RETURN m ORDER BY m.released LIMIT 2 } MATCH (m)<--(p:Person) RETURN m.title, count(p)

MATCH (p:Person) CALL { UNWIND COLLECT { MATCH (p:Director) RETURN p.born } AS year RETURN year } WITH * WHERE p.born = year RETURN p.name

MATCH (:Person {name: 'Roger Ebert'})-[*1..2]->(x) RETURN DISTINCT x.name

MATCH (:Person {name: 'Buster Keaton'})-[*0..]-(x) RETURN x.name

MATCH path = (:Person {name: 'Ian Holm'})-[links:ACTED_IN*..4]-(p:Person) RETURN path, [link IN links | link.roles]

MATCH (a:Person {name: 'Ian Holm'}), (b:Person {name: 'Orson Welles'}) MATCH path = shortestPath((a)-[*]-(b)) RETURN length(path)

MATCH path = allShortestPaths((:Person {name: 'Ian Holm'})-[*]-(:Person {name: 'Harrison Ford'})) RETURN [n IN nodes(path) | n.name] AS names

MATCH (a:Director), (b:Movie {title: 'Alien'}) RETURN a.name, length(shortestPath((a)-[*]-(b)))

MATCH path = ALL SHORTEST (:Person {name: 'Ian Holm'})--+(m:Movie) RETURN m.title, length(path)

MATCH path = SHORTEST 1 (:Person {name: 'Roger Ebert'})-[:FOLLOWS|REVIEWED]->{1,3}(m:Movie) RETURN m.title, length(path)

MATCH (a:Person {name: 'Ian Holm'}) ((x)-[:ACTED_IN]->(m WHERE m.released > 1950)<-[:ACTED_IN]-(y:Person) WHERE x <> y){1,2} (b) RETURN b.name, [f IN m | f.title]

MATCH ((a)-[:FOLLOWS]->(b))+ ((c)-[:REVIEWED]->(d))* RETURN [n IN a + d | n.name] AS names

MATCH (p:Person) WHERE (p)-[:DIRECTED]->(:Movie {released: 1979}) RETURN p.name

MATCH (p:Person) WHERE exists((p)-[:FOLLOWS]-()) RETURN p.name

MATCH (p:Person) WHERE NOT (p)--() RETURN p.name

MATCH (p:Person) WHERE EXISTS { MATCH (p)-[:ACTED_IN]->(m) WHERE EXISTS { (m)<-[:REVIEWED]-(c) WHERE c.born > 1940 } } MATCH (m:Director) RETURN p.name, m.name

MATCH (p:Person) WHERE EXISTS { MATCH (p)-[:DIRECTED]->(m) RETURN m.title UNION MATCH (p)-[:REVIEWED]->(m) RETURN m.title } RETURN p.name

MATCH (p:Person) WITH p WHERE COUNT { (p)-[:ACTED_IN]->() } > 1 RETURN p.name, COLLECT { MATCH (p)-->(m) RETURN m.title ORDER BY m.title } AS titles

MATCH (m:Movie) RETURN m {.title, cast: [(m)<-[r:ACTED_IN]-(p) WHERE p:Person | p {.name, roles: r.roles}]}

MATCH (d:Director) WITH collect(d) AS all UNWIND all AS one WITH one WHERE one.born > 1930 RETURN one.name

MATCH (p:Person)-[:ACTED_IN]->(m) WITH p, collect(m) AS films WHERE any(f IN films WHERE (f)<-[:REVIEWED]-()) RETURN p.name

MATCH (p:Person)-[:ACTED_IN]->(m) WITH m AS film, p.name AS who WHERE film.released < 1983 RETURN who, film['title']

MATCH (p:Person)-[:ACTED_IN]->(m) WITH p WITH DISTINCT * RETURN *

MATCH (p:Person)-[:ACTED_IN]->(m) WITH DISTINCT p ORDER BY p.born SKIP 1 LIMIT 2 RETURN p.name ORDER BY p.name

MATCH (m:Movie) WITH avg(m.released) AS mean MATCH (m:Movie) WHERE m.released > mean RETURN DISTINCT m.title ORDER BY m.title DESC

MATCH (:Person)-[r]->() RETURN type(r), count(*) ORDER BY count(*) DESC, type(r)

MATCH (p:Person) RETURN DISTINCT size(labels(p)), size(keys(p)) ORDER BY size(labels(p)), size(keys(p))

MATCH (p:Director)-[r]->(m) RETURN keys(p), keys(r), properties(r), m {.*}, p {.*, born: 0}, keys(properties(m))

MATCH (:Person)-[a:ACTED_IN]->(), (:Person)-[b:ACTED_IN]->() WHERE a <> b AND properties(a) = properties(b) RETURN DISTINCT properties(a)

MATCH path = (:Person {name: 'Roger Ebert'})-->()-->() RETURN [n IN nodes(path) WHERE n:Movie|Director | n.name], [n IN nodes(path) WHERE n:Person | n:Director]

MATCH (m:Movie) WHERE m.nothing IS NOT NULL RETURN count(*), collect(m)

MATCH (m:Movie) ORDER BY m.released LIMIT 2 RETURN m.title ORDER BY m.title

MATCH (p:Person) WHERE p.born IS :: INTEGER NOT NULL AND p.name IS NORMALIZED RETURN CASE p.born WHEN < 1930, IS NULL THEN 'early' ELSE trim(BOTH 'R' FROM p.name) END AS era

match /* (x:Y) */ (`the one`:`Person` {name: "Ian Holm"}) // CREATE (z)
return `the one`.born - -1, '(:Nobody) // \'' || "\"", (1)-(2), (3)<-(4);

MATCH (end:Movie)<-[set:DIRECTED]-(count) RETURN end.title AS order, count.name AS create, set.delete

UNWIND [{a: 1}] AS n RETURN (n), n.a, ((n.a)), n {.a, b: 1} AS m

RETURN reduce(sum = 0, n IN range(1, 4) | sum + n), date('2024-02-29') + duration('P1D'), duration('PT90M'), [1, 2, 3][1..], 0x1F + .5e1

MATCH (case:Movie) WITH case, CASE WHEN case.released > 1980 THEN 'new' END AS age
RETURN age, collect(case {.title}) AS titles, count(case) AS total

MATCH (p:Person) OPTIONAL MATCH (p)-[r:REVIEWED]->()
RETURN p.name AS name, coalesce(properties(r), {}) AS review

MATCH (a$b:Movie) RETURN count(ALL a$b), sum(ALL (a$b.released)), collect(all(x IN [1] WHERE x > 0))

RETURN datetime() IS :: TIMESTAMP WITH TIME ZONE, localtime() IS :: TIME WITHOUT TIMEZONE NOT NULL, 'C:\\users', 'C:\\\\u'

WITH {quoth_key: 1, a: 2} AS m RETURN keys({quoth_key: 1, a: 2}), properties(m), m {.*, b: 3} AS more, keys(m {.*}), keys(null), properties(null)

MATCH (a:Movie) WITH a, ['released'] AS ks RETURN a[ks[0]]

MATCH (p:Director) RETURN DISTINCT [x IN [1, 2] | reduce(s = p.born, y IN [x] | s + y)] AS years, max(size([x IN [1] WHERE (p)-->()])) AS n

MATCH (p:Person)-[r:ACTED_IN]->() RETURN DISTINCT [x IN r.roles | toUpper(x)] ORDER BY [x IN r.roles | toUpper(x)]

// Read all that the planner needs. With $how.lock, the graph's head is locked first, so that no
// commit is seen half applied. With $how.create, the graph is made if it does not exist.
// $graph; $how: lock, create, doubted (the number of a commit whose outcome is unknown), catalog (the
// stamp of the catalog that the writer has); $needs: slots, depth (how many ended claims of a slot to
// read), ids (whole or shortened), names, sources, runs, ancestors_of, refutations, contents,
// watch
// -> head, now, catalog (if the stamp differs), doubted, claims, sources, runs, parents, loads (the
// sources and extractors that the watched loads wrote to), approved (a draft was, while watched)
CYPHER replan=skip
@head(head, $how.create)
FOREACH (_ IN CASE WHEN $how.lock THEN [1] END | SET head.head = head.head + 0)
WITH head
RETURN
  properties(head) AS head,
  toString(datetime.realtime('Z')) AS now,
  CASE WHEN coalesce(head.catalog, '-') <> $how.catalog THEN @catalog() END AS catalog,
  COLLECT {
    MATCH (commit:Commit {graph: $graph, number: $how.doubted})
    USING INDEX SEEK commit:Commit(graph, number)
    RETURN commit.id
  } AS doubted,
  COLLECT {
    CALL () {
      UNWIND $needs.slots AS slot
      // Most slots of a first load are empty, which one seek shows.
      CALL (slot) {
        MATCH (claim:Claim {quoth_slot: slot})
        USING INDEX SEEK claim:Claim(quoth_slot, status, quoth_seq)
        WHERE claim.status IS NOT NULL AND claim.quoth_seq IS NOT NULL
        RETURN true AS used LIMIT 1
      }
      CALL (slot) {
        MATCH (claim:Claim {quoth_slot: slot, status: 'active'})
        USING INDEX SEEK claim:Claim(quoth_slot, status, quoth_seq)
        WHERE claim.quoth_seq >= 0
        RETURN claim
        UNION ALL
        UNWIND ['superseded', 'retracted'] AS status
        CALL (slot, status) {
          MATCH (claim:Claim {quoth_slot: slot, status: status})
          USING INDEX SEEK claim:Claim(quoth_slot, status, quoth_seq)
          WHERE claim.quoth_seq >= 0
          WITH claim
          ORDER BY claim.quoth_slot DESC, claim.status DESC, claim.quoth_seq DESC LIMIT $needs.depth
          WITH collect(claim) AS newest
          WITH newest, newest[$needs.depth - 1] AS oldest
          // A load needs what the source last said, however many corrections have followed it.
          UNWIND CASE WHEN $needs.refutations AND oldest.status = 'superseded' THEN newest + COLLECT {
            MATCH (oldest)<-[:SUPERSEDES*1.. {by_name: true}]-(earlier)
            WHERE earlier.quoth_slot = slot AND NOT earlier IN newest
            RETURN DISTINCT earlier
          } ELSE newest END AS claim
          RETURN claim
        }
        RETURN claim
      }
      WITH claim WHERE claim.graph = $graph
      // A correction is respelled with the claim that it corrects, whatever slot it is in.
      UNWIND CASE WHEN $needs.contents AND claim.status = 'superseded' THEN [claim] + COLLECT {
        MATCH (claim)-[:SUPERSEDES*1.. {by_name: true}]->(last {status: 'active'}) RETURN last
      } ELSE [claim] END AS found
      RETURN found AS claim
      UNION ALL
      UNWIND $needs.ids AS id
      CALL (id) {
        MATCH (claim:Claim {graph: $graph})
        USING INDEX SEEK claim:Claim(graph, id)
        WHERE claim.id STARTS WITH id
        RETURN claim LIMIT 2
      }
      RETURN claim
      UNION ALL
      UNWIND $needs.names AS name
      MATCH (claim:Claim {graph: $graph, name: name})
      USING INDEX SEEK claim:Claim(graph, name)
      RETURN claim
    }
    RETURN [
      claim.id, claim.quoth_seq, claim.kind, claim.quoth_slot, claim.quoth_print, claim.name,
      [(receipt)-[:ATTACHED_TO]->(claim) | receipt.schema_version][0],
      [(claim)-[link:SUPERSEDES|RETRACTS|RESTORES]-(other) |
        [type(link), startNode(link) = claim, link.by_name, other.id]],
      // How a person ended the claim, if one did. A revert undoes a write, and judges no saying.
      CASE WHEN $needs.refutations AND claim.status <> 'active' THEN COLLECT {
        MATCH (claim)-[link:SUPERSEDES|RETRACTS {by_name: true, ends: claim.id}]-(other)
        WHERE CASE WHEN other:Claim THEN NOT EXISTS { (other)-[:RESTORES]->() }
          ELSE NOT other.run STARTS WITH 'revert-'
            AND NOT EXISTS { (claim)<-[:ABOUT]-({predicate: 'reverted'}) } END
        RETURN [link.commit, properties(claim), CASE WHEN other:Claim THEN properties(other) END]
      }[0] END,
      // What it says, unless it has ended and no decision or derivation rests on it.
      CASE WHEN $needs.contents THEN COLLECT {
        MATCH (claim)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source)
        WHERE source.name IS NOT NULL AND (claim.status = 'active'
          OR EXISTS { (claim)<-[:ABOUT|DERIVED_FROM]-() }
          OR EXISTS { (claim)-[:SUPERSEDES|RETRACTS {by_name: true}]-() })
        RETURN [
          properties(claim),
          [source.name, source.id, source.digest,
            CASE WHEN claim.quote IS NOT NULL AND EXISTS { (claim)<-[:SUPERSEDES {by_name: true}]-() }
              THEN source.text END],
          receipt {.extractor, .agent, .reason},
          COLLECT {
            MATCH (claim)-[:SUPERSEDES*1.. {by_name: true}]->(last {status: 'active'}) RETURN last.id
          }[0],
          COLLECT {
            MATCH (claim)<-[:SUPERSEDES*1.. {by_name: true}]-(first) WHERE first.subject IS NOT NULL
            RETURN properties(first) ORDER BY first.quoth_seq LIMIT 1
          }[0]
        ]
      }[0] END,
      // Its correction, if a load retracted that because the source no longer had this claim.
      CASE WHEN $needs.refutations AND claim.status = 'superseded' THEN COLLECT {
        MATCH (claim)-[:SUPERSEDES*1.. {by_name: true}]->(last)<-[lapse:RETRACTS]-()
        WHERE NOT lapse.by_name AND last.subject IS NOT NULL AND NOT EXISTS { (last)<-[:RESTORES]-() }
        MATCH (last)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source)
        WHERE source.name IS NOT NULL
        RETURN [
          lapse.commit, properties(last), receipt.schema_version,
          [source.name, source.id, source.digest, CASE WHEN last.quote IS NOT NULL THEN source.text END],
          receipt {.extractor, .agent, .reason}
        ]
      }[0] END
    ]
  } AS claims,
  COLLECT {
    UNWIND $needs.sources AS wanted
    CALL (wanted) {
      MATCH (source:Source)
      USING INDEX SEEK source:Source(quoth_version)
      WHERE source.quoth_version STARTS WITH wanted.key
      RETURN source ORDER BY source.commit DESC, source.id DESC LIMIT 1
    }
    RETURN [
      wanted.key, source.id, source.digest, CASE WHEN wanted.text THEN source.text END,
      [(source)-[:PRODUCED_BY]->(effect) | effect.id][0]
    ]
  } AS sources,
  COLLECT {
    UNWIND $needs.runs AS id
    MATCH (run:Run {quoth_key: $graph + '/' + id})
    USING INDEX SEEK run:Run(quoth_key)
    RETURN id
  } AS runs,
  COLLECT {
    UNWIND $needs.ancestors_of AS id
    MATCH (run:Run {quoth_key: $graph + '/' + id})-[:CHILD_OF*0..]->(child)-[:CHILD_OF]->(parent)
    USING INDEX SEEK run:Run(quoth_key)
    RETURN DISTINCT [child.id, parent.id]
  } AS parents,
  COLLECT {
    UNWIND CASE WHEN $needs.watch IS NOT NULL THEN ['loading', 'loaded'] END AS predicate
    MATCH (note:SystemClaim {graph: $graph, predicate: predicate})
    USING INDEX SEEK note:SystemClaim(graph, predicate, quoth_seq)
    WHERE note.quoth_seq >= ($needs.watch.since + 1) * 1048576
      AND note.complete AND coalesce(note.token, '') <> $needs.watch.token
    MATCH (note)<-[:ATTACHED_TO]-()-[:IN_COMMIT]->()<-[:IN_COMMIT]-(receipt)-[:FROM_SOURCE]->(source)
    WHERE EXISTS { (receipt)-[:ATTACHED_TO|RETRACTS]->(claim) WHERE claim.kind <> 'system' }
    RETURN DISTINCT [source.name, receipt.extractor]
  } AS loads,
  $needs.watch IS NOT NULL AND EXISTS {
    UNWIND ['approving', 'approved'] AS predicate
    MATCH (note:SystemClaim {graph: $graph, predicate: predicate})
    USING INDEX SEEK note:SystemClaim(graph, predicate, quoth_seq)
    WHERE note.quoth_seq >= ($needs.watch.since + 1) * 1048576
  } AS approved

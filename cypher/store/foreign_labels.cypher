// The labels that nodes have.
// -> label
CALL db.labels() YIELD label RETURN label

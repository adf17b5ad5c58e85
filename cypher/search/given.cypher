// Some claims and sources, by id, to learn which of them pass a search's filters. See search/filter.
// $graph; $search: rows (each with an id) -> node, score, start
UNWIND $search.rows AS row
CALL (row) {
  @search/parts/by_id(row)
}
RETURN node, 1.0 AS score, null AS start

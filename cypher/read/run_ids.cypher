// The ids of some runs. The marked line is replaced by another statement that returns `run`.
// $graph, $run -> ids
CALL () {
  MATCH (run:Run {quoth_key: $graph + '/' + $run}) USING INDEX SEEK run:Run(quoth_key) RETURN run // selection
}
RETURN collect(run.id) AS ids

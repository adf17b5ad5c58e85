// The ids of some runs. The marked line is replaced by another statement that returns `run`.
// $graph, $run -> runs
CALL () {
  MATCH (run:Run {quoth_key: $graph + '/' + $run}) RETURN run // selection
}
RETURN collect(run.id) AS runs

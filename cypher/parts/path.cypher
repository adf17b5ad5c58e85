// What a version of a source is called as of a commit: its name, unless its document has moved.
// @path(source), $graph, $as_of
coalesce(CASE WHEN source.text IS NOT NULL THEN @whereabouts(source.name).path END, source.name)

// @store/parts/wanted(node)
// Whether a node has a label that was chosen, has none that was left out, and is not quoth's own.
(size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
  AND none(label IN labels(node)
    WHERE label IN $without OR node[$marks[label]] IS NOT NULL OR label =~ $own)

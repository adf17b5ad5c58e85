// Some pages of one edition of a draft, from the page $first on.
// $graph, $name, $edition, $first, $last -> body
UNWIND range($first, $last) AS number
MATCH (page:QuothDraft {key: $graph + '/page/' + $name + '/' + toString(number)})
USING INDEX SEEK page:QuothDraft(key)
WHERE page.edition = $edition
RETURN page.body AS body ORDER BY number

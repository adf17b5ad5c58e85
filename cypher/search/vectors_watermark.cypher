// The commit up to which everything has its vectors under one model.
// $key -> through
OPTIONAL MATCH (watermark:QuothVector {key: $key}) USING INDEX SEEK watermark:QuothVector(key)
RETURN coalesce(watermark.through, 0) AS through

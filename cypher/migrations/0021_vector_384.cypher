// Finds the nearest cached vectors of up to 384 numbers.
CREATE VECTOR INDEX quoth_vector_384 IF NOT EXISTS FOR (cache:QuothVector) ON cache.vector_384
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}}

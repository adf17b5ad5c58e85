// Finds the nearest cached vectors of up to 768 numbers.
CREATE VECTOR INDEX quoth_vector_768 IF NOT EXISTS FOR (cache:QuothVector) ON cache.vector_768
OPTIONS {indexConfig: {`vector.dimensions`: 768, `vector.similarity_function`: 'cosine'}}

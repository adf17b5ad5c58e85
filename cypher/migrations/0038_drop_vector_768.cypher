// Vectors are compared exactly: an approximate index that all graphs share lets one affect another.
DROP INDEX quoth_vector_768 IF EXISTS

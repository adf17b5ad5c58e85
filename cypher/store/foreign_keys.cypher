// The properties that a constraint makes unique among the nodes of a label, except quoth's own.
// -> label, properties
SHOW CONSTRAINTS YIELD name, type, entityType, labelsOrTypes, properties
WHERE entityType = 'NODE' AND (type CONTAINS 'UNIQUE' OR type ENDS WITH 'KEY')
  AND NOT name STARTS WITH 'quoth_'
RETURN labelsOrTypes[0] AS label, properties ORDER BY label, properties

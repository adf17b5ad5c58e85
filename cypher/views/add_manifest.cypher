// Make the manifest of an empty view, in the lowest free slot. No row means that another took the slot.
// $key, $id, $name, $family -> slot
WITH COLLECT {
  MATCH (manifest:QuothMark) USING INDEX SEEK manifest:QuothMark(slot) WHERE manifest.slot > 0 RETURN manifest.slot
} AS taken
WITH [slot IN range(1, size(taken) + 1) WHERE NOT slot IN taken][0] AS slot
MERGE (manifest:QuothMark {slot: slot})
ON CREATE SET manifest += {
  key: $key, id: $id, name: $name, family: $family, used: timestamp(), written: timestamp()
}
WITH manifest WHERE manifest.id = $id
RETURN manifest.slot AS slot

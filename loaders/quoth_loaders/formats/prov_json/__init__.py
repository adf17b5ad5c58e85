"""W3C PROV-JSON: activities are runs, entities are derived claims, and relations are facts."""

from quoth_loaders.formats.prov_json.reader import ProvJson

__all__ = ["ProvJson"]

"""The invented documents that the demo's claims quote."""

from quoth import Source

POSTMORTEM = Source(
    name="PM-2117",
    text="""\
# PM-2117: checkout outage

On 3 March, checkout-api refused every payment for **47 minutes**.
\f
## Cause

The root cause was an expired internal CA certificate, which broke mutual TLS with \
payments-gateway. Restarting the gateway did not help. Service came back once the certificate was \
renewed.

## Timeline

| UTC | Event |
|---|---|
| 09:12 | Handshakes fail with `certificate has expired` |
| 09:31 | payments-gateway is restarted, to no effect |
| 09:59 | The certificate is renewed, and payments resume |

## Actions

- Probe every certificate daily, and renew it two weeks ahead.
- Stop trusting the inventory: it is edited by hand.
""",
)

DISK_POSTMORTEM = Source(
    name="PM-2093",
    text="""\
# PM-2093: search returned nothing

For 20 minutes, search-api answered every query with no results. The disk that holds the index had \
filled up, so a rebuild left it empty.
""",
)

RUNBOOK = Source(
    name="Gateway runbook",
    text="""\
# Gateway runbook

## Handshake errors

These are nearly always a stale connection pool. Restart the pods to clear it:

```
deploy restart payments-gateway
```

> If the errors come back, check the certificate.
""",
)

ARCHITECTURE = Source(
    name="Architecture notes",
    text="""\
---
title: How the shop fits together
status: draft
---

# How the shop fits together

Checkout API hands each card to Payments Gateway, and keeps baskets in **basket-store**.

Payments Gateway writes every charge to billing-db, which the Platform Team looks after.

The storefront used to read billing-db directly, but that ended last year.
""",
)

PROBE = Source(
    name="tls-probe",
    text="payments-gateway completed the handshake. Its certificate expires in 6 days.\n",
)

INVENTORY = Source(
    name="Certificate inventory",
    text="""\
# Certificate inventory

| Service | Days left |
|---|---|
| checkout-api | 71 |
| payments-gateway | 96 |
""",
)

CALENDAR = Source(
    name="Change calendar", text="# Change calendar\n\nNo freeze is planned for this week.\n"
)

ISSUED = "Issued a certificate for payments-gateway, valid for 90 days.\n"

PLAN = Source(
    name="Gift card plan",
    text="""\
# Gift card plan

gift-cards is a new service. Before each payment, checkout-api will ask gift-cards for a balance.

The web team has taken on the storefront, and will add the form.
""",
)

CHECKS = Source(
    name="checks.cypher",
    text="""\
// check: every service has an owner
MATCH (s:Service) WHERE NOT (s)-[:`owned-by`]->() RETURN s.name AS service;

// watch: what checkout needs
MATCH ({name: 'checkout-api'})-[:`depends-on`]->(needed) RETURN needed.name AS needs;
""",
)

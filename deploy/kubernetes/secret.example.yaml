# The kustomization leaves this file out. Fill in a copy outside the repository, and apply that.
# Make each token with `openssl rand -hex 24`; the placeholders are too short, so a server refuses them.
apiVersion: v1
kind: Secret
metadata:
  name: giftgenius
type: Opaque
stringData:
  AWS_ACCESS_KEY_ID: ACCESS_KEY
  AWS_SECRET_ACCESS_KEY: SECRET_KEY
  GIFTGENIUS_AUTH_TOKENS: read,order ADAPTER_TOKEN;admin ADMIN_TOKEN
  GIFTGENIUS_UPSTREAM_TOKEN: ADAPTER_TOKEN
  # Turns orders on. The writer and the replicas share it, so it cannot be a SQLite file.
  GIFTGENIUS_ORDERS_DATABASE: postgres://giftgenius:PASSWORD@postgres.example.com:5432/giftgenius
  # So that every replica counts towards the same figures.
  GIFTGENIUS_EVENTS_DATABASE: postgres://giftgenius:PASSWORD@postgres.example.com:5432/giftgenius
